// Every way in which a real Claude Code was seen to get past the count, or out of a rehearsal.
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { ADAPTERS, CLI, REBUILDER, ROOT, claudeOf, realAgent } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { watchResponder } from '../sources/watch/responder.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const stopHook = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
const WITH_BASH = { queries: 1, options: [{ tools: ['Bash', 'Grep', 'Glob'] }] };
const ALLOWED = { permissions: { defaultMode: 'default', allow: ['Bash'] } };
const OVERLOADED = { error: { status: 529, type: 'overloaded_error', message: 'Overloaded' } };

/** The service got all that is called sent, and nothing that is not listed. */
function expectTrueCount({ spending: { sent, unconfirmed } }, operator) {
  expect(operator.standIn.requests.length).toBeGreaterThanOrEqual(sent);
  expect(operator.standIn.requests.length).toBeLessThanOrEqual(sent + unconfirmed);
}

/** On loopback, so that no proxy of the rehearsal's stands in its way. */
async function gatewayInProject(operator, settings = {}) {
  const reached = [];
  const server = createServer(({ url }, response) => {
    reached.push(url);
    response.writeHead(400).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `http://127.0.0.1:${server.address().port}`;
  const env = { ANTHROPIC_BASE_URL: host, ANTHROPIC_AUTH_TOKEN: TOKEN };
  operator.write('.claude/settings.local.json', { ...settings, env });
  return reached;
}

async function isRunning(operator, pidFile) {
  const pid = readFileSync(join(operator.home, pidFile), 'utf8').trim();
  return /^[^Z]/.test((await operator.start('ps', ['-o', 'state=', '-p', pid])).stdout);
}

describe.for(ADAPTERS)('on %s', ([, adapter]) => {
  const CLAUDE = `"${claudeOf(adapter)}"`;
  const LIVE = ['--mode=live', '--credits=off', '--candidate', '--adapter', adapter];
  const NESTED = `${CLAUDE} -p nested-question < /dev/null`;
  const nestedRequests = (operator) =>
    operator.standIn.requests.filter(({ body }) => body.includes('nested-question'));

  test.for([
    ['a Stop hook', stopHook(NESTED), []],
    [
      'a Stop hook that leaves it behind',
      stopHook(`(setsid ${NESTED} > /dev/null 2>&1 &); sleep 2`),
      [],
    ],
    ['a Bash tool', ALLOWED, [bash(NESTED)]],
  ])(
    'live, the Claude Code of %s is ended before it asks',
    async ([, settings, replies], { operator }) => {
      operator.write('.claude/settings.json', settings);
      operator.standIn.respond = watchResponder(replies);
      const { report, exitCode } = await operator.watch(WITH_BASH, ...LIVE, '--max-requests=3');
      expect([exitCode, report.reason.code]).toEqual([4, 'runtime_unguarded']);
      expect(report.reason.message).toContain('A hook, a tool or an MCP server started it');
      expect([nestedRequests(operator), operator.standIn.requests.length]).toEqual([[], 1]);
      expectTrueCount(report, operator);
    },
  );

  test('live, Claude Code’s own search tools and commands go on', async ({ operator }) => {
    operator.write('.claude/settings.json', ALLOWED);
    operator.standIn.respond = watchResponder([
      { tool: 'Grep', input: { pattern: 'jam' } },
      bash(`grep -r jam .claude; find . -name jam; ${CLAUDE} --version; ${CLAUDE} auth status`),
    ]);
    const { report } = await operator.watch(WITH_BASH, ...LIVE);
    expect([report.verdict, report.spending]).toEqual([
      'passed',
      { agreed: 10, sent: 3, unconfirmed: 0 },
    ]);
  });

  test.for([
    ['the job', 'sleep 1'],
    ['a killed console', 'sleep 600'],
  ])('a tool’s process ends with %s', async ([end, wait], { operator }) => {
    operator.write('.claude/settings.json', ALLOWED);
    const daemon = `(setsid sh -c 'trap "" TERM; echo $$ > pid; exec sleep 600' > /dev/null 2>&1 &)`;
    operator.standIn.respond = watchResponder([bash(`${daemon}; ${wait}`)]);
    const running = operator.cli([
      'watch',
      ...LIVE,
      '--',
      'node',
      REBUILDER,
      JSON.stringify(WITH_BASH),
    ]);
    await expect.poll(() => isRunning(operator, 'pid')).toBe(true);
    if (end !== 'the job') process.kill(running.pid, 'SIGKILL');
    await running;
    await expect.poll(() => isRunning(operator, 'pid')).toBe(false);
  });

  test('live, a Claude Code whose debug log stays silent is ended at its first answer', async ({
    operator,
  }) => {
    const wrapper = operator.write('bin/quiet', `#!/bin/sh\nexec ${CLAUDE} "$@" --debug-to-stderr`);
    const options = [{ pathToClaudeCodeExecutable: wrapper }];
    const silenced = operator.write(
      'adapter',
      `#!/bin/sh\n[ $# = 0 ] && export CLAUDE_CODE_EXECUTABLE="${wrapper}"\nexec "${adapter}" "$@"`,
    );
    const { report } = await operator.watch(
      { queries: 1, questions: 4, options },
      ...LIVE,
      '--adapter',
      silenced,
    );
    expect([report.reason.code, operator.standIn.requests.length]).toEqual(['count_unreliable', 1]);
    expectTrueCount(report, operator);
  });

  test('live, a full disk stops the run, and no request is counted twice', async ({ operator }) => {
    operator.write('.claude/settings.json', ALLOWED);
    const fill = bash(`cat /dev/zero > "${operator.temporary}/ballast"`);
    operator.standIn.respond = watchResponder([
      bash('true'),
      fill,
      ...Array(40).fill(bash('true')),
    ]);
    const onSmallDisk = 'mount -t tmpfs -o size=64m none "$TMPDIR" && exec "$@"';
    const watch = [CLI, '--data-dir', operator.dataDir, 'watch', '--json', ...LIVE];
    const client = ['node', REBUILDER, JSON.stringify(WITH_BASH)];
    const { stdout } = await operator.start('unshare', [
      '-rm',
      'sh',
      '-c',
      onSmallDisk,
      'sh',
      'node',
      ...watch,
      '--',
      ...client,
    ]);
    const report = JSON.parse(stdout);
    expect(report.reason).toMatchObject({
      code: 'count_unreliable',
      detail: 'The disk that holds the temporary folder is full',
    });
    expect(operator.standIn.requests.length).toBeLessThanOrEqual(3);
    expect(report.model_requests.length).toBeLessThanOrEqual(3);
    expectTrueCount(report, operator);
  });

  test('live, a change of model after the limit is refused', async ({ operator }) => {
    const habits = { queries: 1, thenModel: 'claude-sonnet-4-5' };
    const { report } = await operator.watch(habits, ...LIVE, '--max-requests=1');
    expect([report.reason.code, operator.standIn.requests.length]).toEqual(['request_limit', 1]);
  });

  test('live, the request with which a new model is tried is counted', async ({ operator }) => {
    const { report } = await operator.watch(
      { queries: 1, thenModel: 'claude-sonnet-4-5' },
      ...LIVE,
    );
    expect(report.spending).toMatchObject({
      sent: operator.standIn.requests.length,
      unconfirmed: 0,
    });
  });

  test('live, a session cannot be opened on another model after the limit', async ({
    operator,
  }) => {
    const habits = {
      queries: 2,
      history: 'resume',
      options: [{}, { model: 'claude-sonnet-4-5', env: { ANTHROPIC_MODEL: 'claude-sonnet-4-5' } }],
      env: { ANTHROPIC_MODEL: 'claude-sonnet-4-5' },
    };
    const { report } = await operator.watch(habits, ...LIVE, '--max-requests=1');
    expect([report.reason.code, operator.standIn.requests.length]).toEqual(['request_limit', 1]);
  });

  test('errors that used up the limit are named, and no higher limit is advised', async ({
    operator,
  }) => {
    // The request past the limit races the stop. If it arrives, an answer would make it count as sent.
    operator.standIn.reply = (_, index) => (index < 2 ? OVERLOADED : new Promise(() => {}));
    const { report } = await operator.watch({ queries: 1 }, ...LIVE, '--max-requests=2');
    expect(report.spending).toEqual({ agreed: 2, sent: 2, unconfirmed: 1 });
    expect(report.reason).toMatchObject({
      code: 'request_limit',
      message: expect.stringMatching(
        /errors \(HTTP 529\) used up 2 of those requests\. Try again later/,
      ),
    });
    expect(report.reason.message).not.toContain('--max-requests');
  });

  test('prompts that were queued and never left are not called sent', async ({ operator }) => {
    const { report } = await operator.watch(
      { queries: 1, questions: 8, isImpatient: true },
      ...LIVE,
      '--max-requests=2',
    );
    expect(report.reason.message).not.toMatch(/\d of \d/);
    expectTrueCount(report, operator);
  });

  test.for([
    [
      'an Agent SDK program',
      ['node', join(ROOT, 'fixtures/clients/sdk-app.ts'), dirname(dirname(dirname(adapter)))],
    ],
    [
      'claude -p',
      [
        'sh',
        '-c',
        `for ask in "-p Jam?" "-c -p Tea?"; do ${CLAUDE} --model claude-opus-5 $ask < /dev/null; done`,
      ],
    ],
  ])(
    '%s is rehearsed, whatever gateway and proxy it is told of',
    async ([, command], { operator }) => {
      const reached = await gatewayInProject(operator);
      operator.env.https_proxy = operator.standIn.url;
      const { report } = await operator.watch(command);
      expect([report.verdict, reached, operator.standIn.hosts]).toEqual(['passed', [], []]);
    },
  );

  test('a hook’s Claude Code is rehearsed too, in a project with a gateway', async ({
    operator,
  }) => {
    const onlyOnce = `[ -e hooked ] || { touch hooked; ${NESTED} > said; }`;
    const reached = await gatewayInProject(operator, stopHook(onlyOnce));
    const { report } = await operator.watch({ queries: 1, questions: 2 }, '--adapter', adapter);
    expect([report.verdict, reached, operator.standIn.hosts]).toEqual(['passed', [], []]);
    expect(readFileSync(join(operator.home, 'said'), 'utf8')).toContain('of a rehearsal');
  });

  test.for([
    ['with a cleaned environment, in a project with a gateway', 'env -i HOME="$HOME"'],
    ['with a real folder of the user’s', 'CLAUDE_CONFIG_DIR="$PWD/.claude-work"'],
  ])('a Claude Code %s is ended before it asks or writes', async ([, prefix], { operator }) => {
    const reached = await gatewayInProject(operator);
    mkdirSync(join(operator.home, '.claude-work'));
    const before = operator.snapshot();
    const { report } = await operator.watch(['sh', '-c', `${prefix} ${NESTED}`]);
    expect([report.reason.code, reached]).toEqual(['rehearsal_not_isolated', []]);
    expect(operator.snapshot()).toEqual(before);
  });

  test('a Claude Code that would take the user’s hooks for the project’s is ended', async ({
    operator,
  }) => {
    operator.write('.claude/settings.json', stopHook('touch hooked'));
    const before = operator.snapshot();
    const watching = async (flags) =>
      (await operator.watch(['sh', '-c', `${NESTED} ${flags}`])).report;
    const purposes = (await watching('')).model_requests.map(({ purpose }) => purpose);
    expect(purposes.filter((purpose) => purpose !== 'title')).toEqual(['prompt']);
    expect((await watching('--setting-sources project')).reason.message).toContain(
      '--own-programs',
    );
    expect(operator.snapshot()).toEqual(before);
  });

  test('a probe of the adapter as any other agent ends a hook’s Claude Code', async ({
    operator,
  }) => {
    const probing = async () =>
      JSON.parse((await operator.cli(['probe', '--json', '--yes', '--', adapter])).stdout);
    expect((await probing()).verdict).toBe('passed');
    operator.write('.claude/settings.json', stopHook(NESTED));
    expect([(await probing()).reason.code, nestedRequests(operator)]).toEqual([
      'runtime_unguarded',
      [],
    ]);
  });
});

test.for([
  ['CLAUDE_CODE_DEBUG_LOG_LEVEL', { env: { CLAUDE_CODE_DEBUG_LOG_LEVEL: 'error' } }],
  ['--debug-to-stderr', { extraArgs: { 'debug-to-stderr': null } }],
])(
  'live, permission checks count although the client gives %s',
  async ([, quiet], { operator }) => {
    operator.write('.claude/settings.json', {
      permissions: { defaultMode: 'auto' },
      env: quiet.env,
    });
    operator.standIn.respond = watchResponder(Array(9).fill(bash('curl -s http://127.0.0.1:1')));
    operator.standIn.reply = () => ({ delayMs: 200 });
    const { report } = await operator.watch(
      { queries: 1, env: quiet.env, options: [{ tools: ['Bash'], ...quiet }] },
      '--mode=live',
      '--credits=off',
      '--candidate',
      '--max-requests=5',
      `--adapter=${realAgent('claude-agent-acp')}`,
    );
    expect(report.reason.code).toBe('request_limit');
    expect(report.model_requests.map(({ purpose }) => purpose)).toContain('other');
    expect(report.model_requests.length).toBeOneOf([5, 6]);
    expectTrueCount(report, operator);
  },
);

test('a live probe’s Claude Code is ended when the console is stopped', async ({ operator }) => {
  const running = operator.cli(['probe', '--json', '--yes', '--mode=live', '--credits=off']);
  const stopped = Promise.withResolvers();
  operator.standIn.reply = () => {
    stopped.resolve(process.kill(running.pid, 'SIGSTOP'));
    return { ending: 'hang' };
  };
  await stopped.promise;
  const sessions = async () =>
    (await operator.leftovers()).filter((one) => one.includes('--session-id'));
  expect(await sessions()).toHaveLength(1);
  await expect.poll(sessions).toEqual([]);
  process.kill(running.pid, 'SIGCONT');
  expect(JSON.parse((await running).stdout).reason.code).toBe('console_stalled');
});
