import { defineConfig } from 'vitest/config';
import { noonZone } from './fixtures/noon.ts';

process.env.TZ = noonZone();

const AGENT_TESTS = '**/*.agents.test.ts';

export default defineConfig({
  test: {
    // The limits only catch a hang: real runtimes start slowly on a busy machine.
    testTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000 } },
    setupFiles: ['fixtures/seed.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'default',
          include: ['{shared,electron,renderer,build}/**/*.test.ts'],
          exclude: [AGENT_TESTS],
        },
      },
      { extends: true, test: { name: 'agents', include: [`electron/${AGENT_TESTS}`] } },
    ],
  },
});
