import { defineConfig } from 'vitest/config';
import { noonZone } from '#fixtures/noon.ts';

process.env.TZ = noonZone();

const FOLDERS = '{shared,electron,build}';
const SLOW_TESTS = `${FOLDERS}/**/*.slow.test.ts`;

export default defineConfig({
  test: {
    // Each test starts several processes of its own.
    maxWorkers: 2,
    // The limits only catch a hang: real runtimes start slowly on a busy machine.
    testTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000 } },
    setupFiles: ['fixtures/seed.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'default', include: [`${FOLDERS}/**/*.test.ts`], exclude: [SLOW_TESTS] },
      },
      { extends: true, test: { name: 'slow', include: [SLOW_TESTS] } },
    ],
  },
});
