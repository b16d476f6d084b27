import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { noonZone } from '#fixtures/noon.ts';

process.env.TZ = noonZone();

const FOLDERS = '{shared,electron,build}';
const SLOW = `${FOLDERS}/**/*.slow.test.ts`;
/** These need /proc, /dev/full or util-linux. */
const LINUX = `${FOLDERS}/**/*.linux.test.ts`;
/** These start no program. All others have a made-up user, with shell scripts, ps and openssl. */
const PORTABLE = [
  'shared/**/!(commands).test.ts',
  'electron/{window,engine/simulator}/*.test.ts',
  'electron/engine/*/{claude-code,family,quotations,remove,systems}.test.ts',
  'build/{docs,rules-version}.test.ts',
];

function project(
  name: string,
  include: string[],
  exclude: string[] = [],
): TestProjectInlineConfiguration {
  return { extends: true, test: { name, include, exclude } };
}

const projects = [project('portable', PORTABLE)];
if (process.platform !== 'win32')
  projects.push(project('posix', [`${FOLDERS}/**/*.test.ts`], [...PORTABLE, LINUX, SLOW]));
if (process.platform === 'linux') projects.push(project('linux', [LINUX]), project('slow', [SLOW]));

export default defineConfig({
  test: {
    // Each test starts several processes of its own.
    maxWorkers: 2,
    // The limits only catch a hang: real runtimes start slowly on a busy machine.
    testTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000 } },
    setupFiles: ['fixtures/seed.ts'],
    projects,
  },
});
