import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { toNotices } from '#shared/messages/warnings.ts';
import { managedWarnings, readManagedSettings } from './settings.ts';

test('managed settings are named, without their values', async ({ operator }) => {
  const preferences = [];
  const system = {
    managedFolder: join(operator.home, 'managed'),
    managedPreferences: async () => preferences,
  };
  const notices = async () =>
    toNotices(
      managedWarnings(
        await readManagedSettings(operator.config, system),
        operator.context.scrubber,
      ),
    );
  expect(await notices()).toEqual([]);
  operator.write('managed/managed-settings.json', { model: 'opus' });
  operator.write('managed/managed-settings.d/cache.json', { env: { DISABLE_PROMPT_CACHING: '1' } });
  preferences.push('{"hooks":{}}');
  expect(await notices()).toEqual([
    {
      code: 'managed_settings',
      message: expect.stringMatching(/: model, DISABLE_PROMPT_CACHING, hooks\.$/),
    },
  ]);
});
