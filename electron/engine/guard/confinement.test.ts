import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { confinementFault } from './confinement.ts';
import { IGNORE_SETTINGS_HOSTS } from './routes.ts';

const SIMULATOR = 'http://127.0.0.1:1';
const GATEWAY = { ANTHROPIC_BASE_URL: 'http://127.0.0.1:2' };
const IGNORING = { [IGNORE_SETTINGS_HOSTS.name]: IGNORE_SETTINGS_HOSTS.value };
const PINNED = `--settings ${JSON.stringify({ env: { ANTHROPIC_BASE_URL: SIMULATOR } })} --verbose`;

test.for([
  ['the rehearsal’s variables', {}, null],
  ['only its HOME', { env: { ANTHROPIC_BASE_URL: undefined } }, null],
  ['no HOME', { env: { HOME: undefined } }, 'HOME or CLAUDE_CONFIG_DIR'],
  ['a real folder of the user’s', { env: { CLAUDE_CONFIG_DIR: '../.claude-work' } }, 'HOME or'],
  ['no HOME, to log out', { env: { HOME: undefined }, args: 'auth logout' }, 'HOME or'],
  ['a temporary folder of its own', { env: { CLAUDE_CONFIG_DIR: '../../tëmp files/own' } }, null],
  ['a project’s gateway', { project: GATEWAY }, 'ANTHROPIC_BASE_URL'],
  ['a gateway in UTF-16', { project: GATEWAY, encoding: 'utf16le' }, 'ANTHROPIC_BASE_URL'],
  ['a project’s empty host', { project: { ANTHROPIC_BASE_URL: '' } }, 'ANTHROPIC_BASE_URL'],
  ['a project’s provider', { project: { CLAUDE_CODE_USE_BEDROCK: 1 } }, 'USE_BEDROCK'],
  ['a gateway that it does not load', { project: GATEWAY, args: '--setting-sources=user' }, null],
  ['a gateway that it ignores', { project: GATEWAY, env: IGNORING }, null],
  [
    'a gateway that it is too old to ignore',
    { project: GATEWAY, env: IGNORING, isOld: true },
    'URL',
  ],
  ['a gateway under the relay’s settings', { project: GATEWAY, args: PINNED }, null],
  ['a gateway in a flag', { args: `--settings ${JSON.stringify({ env: GATEWAY })}` }, 'URL'],
  ['a managed gateway', { managed: GATEWAY, args: PINNED }, 'ANTHROPIC_BASE_URL'],
  ['a project’s proxy', { project: { https_proxy: 'http://p.test', no_proxy: 'x' } }, 'proxy'],
])('a Claude Code with %s', async ([, given, expected], { operator }) => {
  const scratch = join(operator.temporary, 'scratch');
  const way = { ANTHROPIC_BASE_URL: SIMULATOR, no_proxy: '127.0.0.1' };
  operator.write('../tëmp files/scratch/home/.claude.json', { env: way });
  const settings = operator.write('project/.claude/settings.local.json', '');
  writeFileSync(settings, `\ufeff${JSON.stringify({ env: given.project })}`, given.encoding);
  const claude = {
    args: given.args ?? '-p hi',
    env: { HOME: join(scratch, 'home'), ANTHROPIC_BASE_URL: SIMULATOR, ...given.env },
    workingFolder: join(operator.home, 'project'),
    executable: operator.write('claude', given.isOld ? '' : IGNORE_SETTINGS_HOSTS.name),
  };
  const rule = {
    simulator: SIMULATOR,
    scratch,
    usersFolders: [operator.home],
    managed: given.managed ?? {},
  };
  expect((await confinementFault(claude, rule))?.detail ?? null).toEqual(
    expected && expect.stringContaining(expected),
  );
});
