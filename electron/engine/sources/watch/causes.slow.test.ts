// Each known cause is brought about on the real runtime, and its remedy is shown to end it.
import { join } from 'node:path';
import { expect } from 'vitest';
import { REBUILDER, ROOT, realAgent } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { causeNamed } from '#fixtures/runs.ts';

const NO_REMINDER = ['--runtime-env', 'CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off'];
const NEWER = ['--adapter', realAgent('claude-agent-acp')];
const resumed = { history: 'resume' };
const whole = {
  history: 'attachments',
  options: [{ tools: ['Read'], thinking: { type: 'adaptive' } }],
};
const READS = [
  { thinking: 'The notes will say.', tool: 'Read', input: { file_path: 'notes.txt' } },
  { text: 'They do.' },
];
const serving = (...names) => ({
  env: { ENABLE_TOOL_SEARCH: 'false' },
  mcpServers: {
    pantry: { command: 'node', args: [join(ROOT, 'fixtures/clients/tools-server.ts'), ...names] },
  },
});
const preset = {
  ...resumed,
  between: 'touch "new $$"',
  options: [{ tools: ['Bash'], systemPrompt: { type: 'preset', preset: 'claude_code' } }],
};

const editing = { ...resumed, between: 'echo "Rule $$" >> CLAUDE.md' };
// It is never the same date in both zones.
const travelling = {
  ...resumed,
  options: ['Etc/GMT+12', 'Etc/GMT-14'].map((TZ) => ({ env: { TZ } })),
};

// The cause; the client and flags that bring it about; and those with the remedy.
test.for([
  ['missing_context', [{}, ...NEWER, ...NO_REMINDER], [{ history: 'attachments' }, ...NEWER]],
  ['flattened', [{ history: 'flattened' }], [resumed]],
  ['clock', [{ ...resumed, mistake: 'clock' }], [resumed]],
  ['git_status', [preset], [preset, '--runtime-env', 'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1']],
  ['claude_md', [editing], [editing, ...NEWER]],
  ['new_day', [travelling], [travelling, ...NEWER]],
  [
    'tools',
    [{ ...resumed, options: [serving('jam'), serving('jam', 'tea')] }],
    // The runtime sorts them, so another order does no harm.
    [{ ...resumed, options: [serving('jam', 'tea'), serving('tea', 'jam')] }],
  ],
  [
    'settings',
    [{ ...resumed, options: [{ effort: 'high' }, { effort: 'low' }] }],
    [{ ...resumed, options: [{ effort: 'low' }] }],
  ],
  ['model', [{ ...resumed, options: [{}, { model: 'claude-sonnet-5' }] }], [resumed]],
  [
    'tool_id',
    [{ ...whole, mistake: 'tool_id' }, '--replies=replies.json'],
    [whole, '--replies=replies.json'],
  ],
  [
    'tool_result',
    [{ ...whole, mistake: 'tool_result' }, '--replies=replies.json'],
    [whole, '--replies=replies.json'],
  ],
  [
    'thinking',
    [{ ...whole, mistake: 'thinking' }, '--replies=replies.json'],
    [whole, '--replies=replies.json'],
  ],
])(
  '%s is named, and its remedy turns the miss into a hit',
  async ([cause, faulty, mended], { operator }) => {
    await operator.start('git', ['init', '-q']);
    operator.write('.gitconfig', '[user]\nname = Z. Quillfeather');
    operator.write('.gitignore', 'data\n.claude');
    operator.write('CLAUDE.md', 'Be brief.\n');
    operator.write('notes.txt', 'The quince jam is on the top shelf.\n'.repeat(300));
    operator.write('replies.json', READS);
    const last = async ([habits, ...flags]) => {
      const { report } = await operator.watch({ queries: 2, ...habits }, ...flags);
      return [
        report.verdict,
        report.model_requests.findLast(({ purpose }) => purpose === 'prompt').cause?.message,
      ];
    };
    expect(await last(faulty)).toEqual([
      'failed',
      cause === 'settings'
        ? expect.stringContaining('_meta.claudeCode.options.effort')
        : causeNamed(cause).message,
    ]);
    expect(await last(mended)).toEqual(['passed', undefined]);
    expect(operator.leaks()).toEqual([]);
  },
);

const causesOf = ({ report }) => report.findings.map(({ kind, message }) => `${kind}: ${message}`);

test('a hook whose context is dropped on resume is named', async ({ operator }) => {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    additionalContext: 'Jars are in grams.',
  };
  const command = `echo '${JSON.stringify({ hookSpecificOutput })}'`;
  const settings = {
    hooks: { PreToolUse: [{ matcher: 'Read', hooks: [{ type: 'command', command }] }] },
  };
  operator.write('project/.claude/settings.json', settings);
  operator.write('project/notes.txt', 'Quince');
  operator.write('replies.json', READS);
  const habits = JSON.stringify({ ...resumed, queries: 2, options: [{ tools: ['Read'] }] });
  const flags = ['watch', '--json', '--replies=../replies.json', '--', 'node', REBUILDER, habits];
  const { stdout } = await operator.cli(flags, '', 'project');
  expect(causesOf({ report: JSON.parse(stdout) })).toEqual([
    expect.stringMatching(/^miss: .*hook.*“PreToolUse:Read”/),
  ]);
});

test('an MCP server whose tools come late is named', async ({ operator }) => {
  const watched = await operator.watch({
    ...resumed,
    queries: 2,
    options: [serving(), serving('jam')],
  });
  expect(causesOf(watched)).toEqual([expect.stringMatching(/^miss: An MCP server.*“pantry”/)]);
});

test('a new effort is a miss unless Claude Code sends it as a message', async ({ operator }) => {
  const options = ['low', 'high'].map((effort) => ({ model: 'claude-opus-5-5', effort }));
  const client = { ...resumed, queries: 2, options };
  expect((await operator.watch(client)).report.findings).toMatchObject([
    { cause: 'settings_changed' },
  ]);
  expect((await operator.watch(client, ...NEWER)).report.verdict).toBe('passed');
});

test('a system prompt that changes on resume and never reaches the model is a finding', async ({
  operator,
}) => {
  const watched = await operator.watch({ ...resumed, queries: 2, mistake: 'clock' }, ...NEWER);
  expect([watched.report.verdict, causesOf(watched)]).toEqual([
    'passed',
    [expect.stringMatching(/^ignored: /)],
  ]);
});
