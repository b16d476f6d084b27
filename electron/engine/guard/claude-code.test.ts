import { expect, test } from 'vitest';
import { claudeCodeArguments, mayAskModel } from './claude-code.ts';

test.for([
  ['claude', '-p hi', '-p hi'],
  ['/opt/two words/claude', 'hi', 'hi'],
  ['/home/zoe/.local/share/claude/versions/2.1.341', '', ''],
  ['/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe', '-p', '-p'],
  ['node', '--no-warnings /two words/@anthropic-ai/claude-agent-sdk/cli.js --verbose', '--verbose'],
  ['/usr/bin/node', '/usr/local/bin/claude -p hi', '-p hi'],
  ['npm install @anthropic-ai/claude-code', '', null],
  ['rg', '--files', null],
  ['git', '-C /src/claude status', null],
  ['node', '/bin/acpx claude hi', null],
  ['node', '/bin/acpx --agent /usr/bin/claude', null],
  ['/bin/sh', '-c claude -p hi', null],
  ['claude-agent-acp', '', null],
])('%s %s has the arguments %j', ([program, args, expected]) => {
  expect(claudeCodeArguments({ program, args, env: {} })).toBe(expected);
});

test.for([
  ['', true],
  ['-p auth', true],
  ['explain auth --help', true],
  ['auth is broken -p', true],
  ['mcp serve', true],
  ['mcp list', false],
  ['--version', false],
  ['--settings {"hooks":"mkdir -p x"} --setting-sources= auth status --json', false],
  ['--settings {} --version', false],
])('whether "claude %s" may ask a model: %s', ([args, expected]) => {
  expect(mayAskModel(args)).toBe(expected);
});
