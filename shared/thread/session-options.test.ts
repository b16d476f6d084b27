import { expect, test } from 'vitest';
import { sessionMeta } from './session-options.ts';

const optionsFor = (settings) =>
  sessionMeta({ model: 'opus', policy: 'runtime', systemPrompt: '', overridden: [], ...settings })
    .claudeCode.options;

test.for(['claude-opus-5', 'claude-haiku-4-5', 'opus[1m]'])('%s is passed on as it is', (model) => {
  expect(optionsFor({ model })).toMatchObject({
    model,
    tools: [],
    settingSources: [],
    thinking: { type: 'disabled' },
    env: { CLAUDE_CODE_MAX_OUTPUT_TOKENS: '128', CLAUDE_CODE_MAX_RETRIES: '0' },
  });
});

test('only "off" changes the cache policy, and no retention time is set', () => {
  const runtime = optionsFor({});
  expect(JSON.stringify(runtime)).not.toMatch(/cach|ttl/i);
  expect(optionsFor({ policy: 'off' })).toEqual({
    ...runtime,
    env: { ...runtime.env, DISABLE_PROMPT_CACHING: '1' },
  });
});

test('blanking the operator’s cache switch does not undo the "off" case’s own', () => {
  const overridden = ['DISABLE_PROMPT_CACHING'];
  const values = ['runtime', 'off'].map(
    (policy) => optionsFor({ policy, overridden }).settings.env.DISABLE_PROMPT_CACHING,
  );
  expect(values).toEqual(['', '1']);
});
