import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { managedFolder, managedNotices } from './settings.ts';

test('managed settings are named, without their values', async ({ operator }) => {
  const notices = () => managedNotices(operator.config, join(operator.home, 'managed'));
  expect(await notices()).toEqual([]);
  operator.write('managed/managed-settings.json', { model: 'opus' });
  operator.write('managed/managed-settings.d/cache.json', { env: { DISABLE_PROMPT_CACHING: '1' } });
  expect(await notices()).toEqual([
    {
      code: 'managed_settings',
      message: expect.stringMatching(/: model, DISABLE_PROMPT_CACHING\.$/),
    },
  ]);
});

test('each system keeps them in its own folder', () => {
  expect(['darwin', 'win32', 'linux'].map(managedFolder)).toEqual([
    '/Library/Application Support/ClaudeCode',
    String.raw`C:\Program Files\ClaudeCode`,
    '/etc/claude-code',
  ]);
});
