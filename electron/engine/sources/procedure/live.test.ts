// Live mode, unchanged, with the real adapter and Claude Code against the loopback stand-in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ACCOUNT, TOKEN } from '#fixtures/identity.ts';
import { ADAPTER } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { shellWord } from '#shared/base/commands.ts';
import { promptLines } from '#shared/report/describe-cases.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { check } from '../../jobs/check.ts';
import { qualify } from './qualify.ts';

const signal = new AbortController().signal;
const codes = (notices) => notices.map(({ code }) => code);

test('a run makes exactly three requests, keeps no identifier and leaves nothing behind', async ({
  operator,
}) => {
  const theirs = operator.write('.claude/projects/their-project/session.jsonl', '{}');
  const request = { mode: 'live', credits: 'off' };
  const { report, recording } = await qualify(
    operator.context,
    { request, accountIdle: true },
    { signal },
  );

  expect(report).toMatchObject({ verdict: 'passed', credits_switch: 'off', warnings: [] });
  expect(report.runtime).toMatchObject({
    adapter: '0.76.0',
    claude_code: '2.1.257',
    pinned: true,
    plan: 'max',
  });
  const bodies = operator.standIn.requests.map(({ body }) => JSON.parse(body));
  expect(bodies.map((body) => JSON.stringify(body).includes('cache_control'))).toEqual([
    true,
    true,
    false,
  ]);
  for (const body of bodies) {
    expect(body).toMatchObject({ model: 'claude-opus-5', max_tokens: 128, tools: [] });
    expect(body.thinking?.type ?? 'disabled').toBe('disabled');
  }
  // Other session and message ids, the same request as far as the model can see.
  expect(bodies[1].metadata).not.toEqual(bodies[0].metadata);
  expect(bodies[1].messages).toEqual(bodies[0].messages);
  expect(bodies[1].system.slice(1)).toEqual(bodies[0].system.slice(1));

  expect(report.plan_usage.readings.map(({ phase, source }) => `${phase} ${source}`)).toEqual([
    'before runtime',
    ...Array(3).fill('during rate_limit_event'),
    'after runtime',
  ]);
  const percents = report.plan_usage.readings.map(({ windows }) => windows[0].used_percent);
  expect(percents).toEqual([12, 13, 14, 15, 15]);
  expect(operator.standIn.requests[0].body).toContain(ACCOUNT.email);
  const exported = Object.keys(FORMATS).map((format) => exportReport(report, format));
  expect(operator.leaks(JSON.stringify(recording), ...exported)).toEqual([]);
  expect(await operator.leftovers()).toEqual([theirs]);

  const replay = await operator.run(
    { mode: 'replay' },
    { recording: JSON.parse(JSON.stringify(recording)) },
  );
  expect(replay).toMatchObject({ verdict: 'passed', mode: 'replay', recorded_from: 'live' });
  expect(replay.cases.map(({ usage }) => usage)).toEqual(report.cases.map(({ usage }) => usage));
});

test('keys, hosts, models and cache switches in the shell and settings reach no request', async ({
  operator,
}) => {
  // Whatever went to this address would be answered with 404, and so fail the run.
  const decoy = `${operator.standIn.url}/decoy`;
  Object.assign(operator.env, {
    ANTHROPIC_API_KEY: TOKEN,
    ANTHROPIC_BASE_URL: decoy,
    ANTHROPIC_MODEL: 'claude-haiku-4-5',
    CLAUDE_CODE_OAUTH_TOKEN: TOKEN,
  });
  operator.write('.claude/settings.json', {
    model: 'claude-sonnet-4-5',
    apiKeyHelper: `echo ${TOKEN}`,
    permissions: { defaultMode: 'plan' },
    env: { FORCE_PROMPT_CACHING_5M: '1' },
  });
  const global = JSON.parse(readFileSync(join(operator.config, '.claude.json'), 'utf8'));
  operator.write('.claude/.claude.json', {
    ...global,
    env: { DISABLE_PROMPT_CACHING: '1', ANTHROPIC_BASE_URL: decoy },
  });

  const report = await operator.run();

  expect(report.reason).toBeNull();
  expect(report.cases[0].tier).toBe('1h');
  expect(JSON.stringify(operator.standIn.requests)).not.toContain(TOKEN);
  expect(report.warnings).toEqual([
    {
      code: 'variables_set_aside',
      message: expect.stringContaining(
        'ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, ANTHROPIC_MODEL, CLAUDE_CODE_OAUTH_TOKEN, DISABLE_PROMPT_CACHING, FORCE_PROMPT_CACHING_5M, apiKeyHelper, model',
      ),
    },
  ]);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test('a key that isolation cannot remove blocks the run', async ({ operator }) => {
  const global = JSON.parse(readFileSync(join(operator.config, '.claude.json'), 'utf8'));
  operator.write('.claude/.claude.json', { ...global, env: { ANTHROPIC_API_KEY: TOKEN } });
  expect((await operator.run()).reason.code).toBe('api_key_pays');
  expect(operator.standIn.requests).toEqual([]);
});

test('a logged-out runtime blocks the run and gives the login command', async ({ operator }) => {
  operator.write('.claude/.credentials.json', {});
  expect((await operator.run()).reason).toMatchObject({
    code: 'not_logged_in',
    command: `${shellWord(ADAPTER)} --cli auth login --claudeai`,
  });
});

test('credits that are on block a run, until the operator says that they were just turned off', async ({
  operator,
}) => {
  operator.standIn.credits = true;
  expect(await operator.run()).toMatchObject({
    verdict: 'blocked',
    reason: { code: 'credits_on' },
  });
  expect(operator.standIn.requests).toEqual([]);

  // The other guards still hold.
  operator.standIn.reply = () => ({ limits: { 'overage-status': 'allowed' } });
  const report = await operator.run({ credits_just_turned_off: true });
  expect(report.reason.code).toBe('overage_possible');
  expect(codes(report.warnings)).toContain('credits_overridden');
  expect(report.cases.map(({ status }) => status)).toEqual(['passed', 'not_run', 'not_run']);
  expect(operator.standIn.requests).toHaveLength(1);
});

test('overage in use is a warning when it was allowed, as are five-minute writes and a full window', async ({
  operator,
}) => {
  Object.assign(operator.standIn, { credits: true, sessionPercent: 95 });
  operator.standIn.reply = (events, index) => {
    const { usage } = events[0].message;
    if (index === 0)
      usage.cache_creation = { ephemeral_5m_input_tokens: usage.cache_creation_input_tokens };
    return { events, limits: { status: 'rejected', 'overage-status': 'allowed' } };
  };
  const report = await operator.run({ credits: 'allowed' });
  expect(report.verdict).toBe('passed');
  expect(codes(report.warnings)).toEqual([
    'window_nearly_full',
    'overage_in_use',
    'five_minute_writes',
  ]);
});

test('a check spends nothing, and shows an unknown answer as unknown', async ({ operator }) => {
  operator.standIn.answersUsage = false;
  expect(
    await check(operator.context, { mode: 'live', candidate: false }, { signal }),
  ).toMatchObject({
    ready: true,
    account: 'p•••@m•••',
    plan_state: { credits: 'unknown', reading: null },
  });
  expect(operator.standIn.requests).toEqual([]);
  expect(await operator.leftovers()).toEqual([]);
});

test('a live report never passes off the simulator’s cache as the service’s', async ({
  operator,
}) => {
  const error = { status: 429, type: 'rate_limit_error', message: 'Slow down' };
  operator.standIn.reply = (_, index) => (index === 1 ? { error } : undefined);
  const lines = promptLines(await operator.run());
  expect(lines[1]).toMatch(/\d+ blocks, of which the simulator predicts that \d+ are read/);
});
