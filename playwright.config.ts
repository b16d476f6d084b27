import { defineConfig } from '@playwright/test';
import { noonZone } from '#fixtures/noon.ts';

process.env.TZ = noonZone();

export default defineConfig({
  testDir: 'e2e',
  // Windows on one display share its focus and its clipboard.
  workers: 1,
  // The limits only catch a hang: real runtimes start slowly on a busy machine.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
});
