// A small client on the real adapter and Claude Code, watched through the built command.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { ADAPTER, REBUILDER } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { causeNamed } from '#fixtures/runs.ts';
import { unique } from '#shared/base/collections.ts';
import { compareReports } from '#shared/comparison/compare.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { isMainConversation } from '#shared/requests/request.ts';

const LIVE = ['--mode=live', '--credits=off'];
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const outcomes = ({ model_requests }) =>
  model_requests.filter(isMainConversation).map((one) => one.outcome);

test('a client that rebuilds its history fails, is told why, and passes with the remedy', async ({
  operator,
}) => {
  const { stdout, exitCode } = await operator.cli(['watch', '--', 'node', REBUILDER]);
  const failed = operator.context.store.runs.report('last');
  expect([exitCode, outcomes(failed)]).toEqual([1, ['unjudged', 'miss', 'miss']]);
  expect(stdout).toMatch(
    /^\(zq\w{8}\) This is reply 1[^]*2 of 2 follow-up requests missed the cache, and lost [\d,]+ cached tokens\./,
  );
  expect(stdout).toContain('[-system: <total_tokens>');
  expect(failed).toMatchObject({ kind: 'watch', client: { name: 'rebuilder', exit_code: 0 } });

  const { cause } = failed.model_requests[1];
  expect(cause).toEqual({
    ...causeNamed('token_reminder'),
    remedy: expect.stringContaining('Or resume'),
  });
  const { report } = await operator.watch(
    {},
    '--runtime-env',
    `${cause.changes[0].name}=${cause.changes[0].value}`,
  );
  expect([report.verdict, ...outcomes(report)]).toEqual(['passed', 'unjudged', 'hit', 'hit']);
  expect(report.warnings[0]).toEqual({
    code: 'runtime_env',
    message: expect.stringContaining('REMINDER=off'),
  });
  expect([compareReports(failed, report).result, compareReports(report, failed).result]).toEqual([
    'better',
    'regressed',
  ]);

  const exported = Object.keys(FORMATS).map((format) => exportReport(failed, format));
  expect(exported.join()).not.toMatch(/quince|pantry|total_tokens>|rebuilder\.ts|This is reply/);
  expect(exportReport(failed, 'junit')).toContain('tests="2" failures="2"');
  expect([operator.leaks(...exported), operator.standIn.hosts, await operator.leftovers()]).toEqual(
    [[], [], []],
  );
  const kept = operator.context.store.runs
    .trace(failed.id)
    .flatMap(({ block, text }) => block?.text ?? text ?? []);
  expect(kept).toEqual([expect.stringMatching(/^<total_tokens>/)]);
});

test('the client cannot tell: it gets the raw messages that it asked for, and the same prompts are sent', async ({
  operator,
}) => {
  const habits = (log) => ({ queries: 1, log, options: [{ raw: [{ type: 'result' }] }] });
  const kinds = (log) =>
    unique(
      readFileSync(join(operator.home, log), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .flatMap(({ params }) => params?.message?.type ?? []),
    );
  await operator.watch(habits('watched'), ...LIVE);
  operator.env.PATH += `:${dirname(ADAPTER)}`;
  await operator.start('node', [REBUILDER, JSON.stringify(habits('alone'))]);
  expect([kinds('watched'), kinds('alone')]).toEqual([['result'], ['result']]);
  // Two ids in the body are new for every request.
  const [watched, alone] = operator.standIn.requests.map(({ body }) => ({
    ...JSON.parse(body.replace(/ cch=[^"]*/, '')),
    metadata: null,
  }));
  expect(watched).toEqual(alone);
  const { stderr } = await operator.watch([
    'sh',
    '-c',
    'claude-agent-acp --version; node "$ACP_QUALIFY_ADAPTER" --cli --version',
  ]);
  expect(stderr).toMatch(/^0\.76\.0\n2\.1\.257/m);
});

test('a rehearsal cannot be led to the service by an environment, an option or a project', async ({
  operator,
}) => {
  const { url } = operator.standIn;
  const astray = {
    ...operator.env,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: TOKEN,
    https_proxy: url,
    CLAUDE_CODE_USE_BEDROCK: '1',
  };
  const { PATH: _, ...env } = astray;
  const settings = { env, apiKeyHelper: `echo ${TOKEN}` };
  operator.write('.claude/settings.local.json', settings);
  const options = [
    {
      env,
      settings: operator.write('own.json', settings),
      extraArgs: { settings: JSON.stringify(settings) },
    },
  ];
  const { report } = await operator.watch({ queries: 2, history: 'resume', env, options });
  expect(report.verdict).toBe('passed');
  expect([operator.standIn.requests, operator.standIn.hosts]).toEqual([[], []]);
  expect(report.warnings[0].message).toMatch(/away from Claude Code.*ANTHROPIC_API_KEY/);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test.for([
  ['by its own PATH', (client) => `PATH="${dirname(ADAPTER)}:$PATH" ${client}`],
  [
    'with a cleaned environment',
    (client) =>
      `env -i HOME="$HOME" CLAUDE_CONFIG_DIR="$HOME/.claude" PATH="${dirname(ADAPTER)}:$PATH" ${client}`,
  ],
])(
  'a client that starts an adapter %s is judged, and finds no real login',
  async ([, wrap], { operator }) => {
    const { report } = await operator.watch([
      'sh',
      '-c',
      wrap(`node "${REBUILDER}" '{"queries":2,"history":"resume"}'`),
    ]);
    expect([report.verdict, ...outcomes(report)]).toEqual(['passed', 'unjudged', 'hit']);
    expect([operator.standIn.hosts, await operator.leftovers()]).toEqual([[], []]);
  },
);

test('an editor is given a command, Ctrl-C ends the watch, and the relay then refuses', async ({
  operator,
}) => {
  const running = operator.cli(['watch', '--json']);
  let told = '';
  running.stderr.on('data', (text) => (told += text));
  await expect.poll(() => told).toContain('Ctrl-C');
  const relay = /^ {2}'(.*)'$/m.exec(told)[1];
  expect(JSON.parse((await operator.cli(['relay', '--json'])).stdout).path).toBe(relay);
  // The editor has the operator's own environment, and writes its transcripts there.
  operator.env.PATH = `${dirname(relay)}:${operator.env.PATH}`;
  await operator.start('node', [REBUILDER, '{"queries":2,"history":"resume"}']);
  process.kill(running.pid, 'SIGINT');
  const { exitCode, stdout } = await running;
  expect([exitCode, outcomes(JSON.parse(stdout))]).toEqual([0, ['unjudged', 'hit']]);
  expect(await operator.start(relay, [])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('only works during a watch'),
  });
  expect(operator.standIn.hosts).toEqual([]);
});

test('live, a prompt past the limit never leaves, and the refusal is told', async ({
  operator,
}) => {
  expect((await operator.watch({}, '--mode=live')).report.reason.code).toBe('credits_unconfirmed');
  const { report, stderr } = await operator.watch({}, ...LIVE, '--max-requests=2');
  expect(stderr).toMatch(
    /up to 2 model requests[^]*1 of 2 requests so far[^]*A prompt was refused/,
  );
  expect(operator.standIn.requests).toHaveLength(2);
  expect(report).toMatchObject({ mode: 'live', verdict: 'failed', credits_switch: 'off' });
  expect(report.spending).toEqual({ agreed: 2, sent: 2, unconfirmed: 0 });
  expect(codes(report)).toContain('request_limit');
  expect(report.plan_usage.readings.map(({ phase }) => phase)).toEqual([
    'before',
    'during',
    'during',
    'after',
  ]);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test('live, overage stops the next prompt, and a key in the client’s environment does not pay', async ({
  operator,
}) => {
  operator.standIn.reply = () => ({ limits: { 'overage-status': 'allowed' } });
  const { report, exitCode } = await operator.watch({ env: { ANTHROPIC_API_KEY: TOKEN } }, ...LIVE);
  expect([exitCode, report.reason.code]).toEqual([4, 'overage_possible']);
  expect(operator.standIn.requests).toHaveLength(1);
  expect(JSON.stringify(operator.standIn.requests)).not.toContain(TOKEN);
});

test('a scripted tool that was not offered ends the watch, and the offered ones are listed', async ({
  operator,
}) => {
  operator.write('replies.json', [{ tool: 'Raed', input: {} }]);
  const client = { options: [{ tools: ['Read', 'Write'] }] };
  const { report, exitCode } = await operator.watch(client, '--replies=replies.json');
  expect([exitCode, report.reason.code]).toEqual([4, 'tool_not_offered']);
  expect(report.reason.message).toContain(
    'The reply calls Raed. The available tools are: Read, Write.',
  );
  expect(report.model_requests).toHaveLength(1);
});
