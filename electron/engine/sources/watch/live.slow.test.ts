// Live mode unchanged, on the real runtime, against the stand-in.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { ADAPTERS, REBUILDER } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { causeNamed } from '#fixtures/runs.ts';
import { predictionLines } from '#shared/report/describe-findings.ts';
import { blocksIn } from '#shared/trace/prompt.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { watchResponder } from './responder.ts';

const READ = { tool: 'Read', input: { file_path: 'notes.txt' } };
const agent = (run_in_background) => ({
  tool: 'Agent',
  input: {
    description: 'Look',
    prompt: 'Look around',
    subagent_type: 'general-purpose',
    run_in_background,
  },
});
const WITH_TOOLS = { queries: 1, options: [{ tools: ['Read', 'Agent'] }] };

function answering(operator, replies) {
  operator.write('notes.txt', 'Quince');
  // Newer releases would ask a model for each permission.
  operator.write('.claude/settings.json', { permissions: { defaultMode: 'default' } });
  operator.standIn.respond = watchResponder(replies);
}

describe.for(ADAPTERS)('on %s', ([version, adapter]) => {
  const LIVE = ['--mode=live', '--credits=off', '--candidate', '--adapter', adapter];

  test('a miss gets its cause and diff, and the list is what the service got', async ({
    operator,
  }) => {
    answering(operator, []);
    const { stdout } = await operator.cli(['watch', ...LIVE, '--', 'node', REBUILDER]);
    const report = operator.context.store.runs.report('last');
    const [cause, heading, text] =
      version === '0.76.0'
        ? ['token_reminder', 'Request 1 had this message, and request 2 does not', '<total_tokens>']
        : [
            'missing_context',
            'This message moved between request 1 and request 2',
            '<system-reminder>',
          ];
    expect(report.model_requests.map((one) => one.cause?.message)).toEqual([
      undefined,
      causeNamed(cause).message,
      causeNamed(cause).message,
    ]);
    expect(stdout).toMatch(new RegExp(`${heading}:[^]*${text}`));
    expect(operator.standIn.requests).toHaveLength(3);
    expect(predictionLines(report)).toEqual([
      expect.stringContaining('agrees with the real API on all 2'),
    ]);
    expect([
      operator.leaks(stdout.replace(/.*--data-dir.*/g, '')),
      (await operator.leftovers()).filter((one) => !one.endsWith('.jsonl')),
    ]).toEqual([[], []]);
  });

  test('titles and a subagent’s requests are listed, each with its own counters', async ({
    operator,
  }) => {
    answering(operator, [agent(false)]);
    const options = [{ ...WITH_TOOLS.options[0], title: null }];
    const { report } = await operator.watch(
      { queries: 2, history: 'resume', options },
      ...LIVE,
      '--max-requests=30',
    );
    const purposes = report.model_requests.map(({ purpose }) => purpose);
    expect(purposes).toEqual(expect.arrayContaining(['title', 'subagent']));
    expect(report.spending.sent).toBe(operator.standIn.requests.length);
    expect([
      report.verdict,
      report.model_requests.find(({ purpose }) => purpose === 'subagent')
        .cache_creation_input_tokens > 0,
    ]).toEqual(['passed', true]);
  });

  test('parallel subagents keep their own counters', async ({ operator }) => {
    const calls = [1000, 1700, 2700].map((words) => ({
      tool: 'Agent',
      input: { ...agent(false).input, prompt: `Look. ${'jam '.repeat(words)}` },
    }));
    answering(operator, [{ calls }]);
    const main = operator.standIn.respond;
    operator.standIn.respond = (asked) =>
      asked.purpose === 'subagent' && asked.question.startsWith('Look.') ? READ : main(asked);
    // The answers come in another order than their requests.
    operator.standIn.reply = (_, index) => ({ delayMs: 900 - (index % 3) * 400 });
    const { report } = await operator.watch(WITH_TOOLS, ...LIVE, '--max-requests=30');
    const outcomes = report.model_requests
      .filter(({ purpose }) => purpose === 'subagent')
      .map((one) => one.unjudged_because ?? one.outcome);
    expect([report.verdict, outcomes.toSorted()]).toEqual([
      'passed',
      ['first', 'first', 'first', 'hit', 'hit', 'hit'],
    ]);
  });

  test('prompts that are queued list only the requests that left', async ({ operator }) => {
    operator.standIn.reply = () => ({ delayMs: 500 });
    const { report } = await operator.watch(
      { queries: 1, questions: 8, isImpatient: true },
      ...LIVE,
    );
    expect([
      report.model_requests.length,
      report.model_requests.every(({ input_tokens }) => input_tokens !== null),
    ]).toEqual([operator.standIn.requests.length, true]);
  });

  test('a rehearsal sends what live mode sends', async ({ operator }) => {
    answering(operator, []);
    const habits = {
      queries: 2,
      history: 'resume',
      options: [{ tools: { type: 'preset', preset: 'claude_code' } }],
    };
    async function sizes(...flags) {
      const { report } = await operator.watch(habits, ...flags);
      const { requests } = Ledger.of(operator.context.store.runs.trace(report.id));
      return requests.map(({ prompt }) => ({
        marks: prompt.marks,
        // The context names the account, which a rehearsal makes up, and the log hides thoughts.
        blocks: blocksIn(prompt).map(({ role, kind, label, characters }) => [
          role,
          kind,
          label === 'context' || kind === 'thinking' || characters,
        ]),
      }));
    }
    expect(await sizes('--adapter', adapter)).toEqual(await sizes(...LIVE));
  });

  test.for([
    ['a tool loop', 3, WITH_TOOLS, () => undefined],
    [
      'streams that drop',
      1,
      { queries: 1 },
      (events) => ({ events: events.slice(0, 1), ending: 'cut' }),
    ],
    ['titles', 4, { queries: 6, history: 'none', options: [{ title: null }] }, () => undefined],
  ])(
    '%s cannot pass the limit by more than the request that was leaving',
    async ([name, limit, habits, reply], { operator }) => {
      answering(operator, name === 'a tool loop' ? Array(40).fill(READ) : []);
      operator.standIn.reply = reply;
      const { report } = await operator.watch(habits, ...LIVE, `--max-requests=${limit}`);
      const got = operator.standIn.requests.length;
      expect([report.verdict, report.reason.code, report.spending.agreed]).toEqual([
        'blocked',
        'request_limit',
        limit,
      ]);
      const { sent, unconfirmed } = report.spending;
      expect(got).toBeOneOf([limit, limit + 1]);
      expect([sent <= got, got <= sent + unconfirmed]).toEqual([true, true]);
    },
  );

  test('a sign of overage ends a subagent in the background', async ({ operator }) => {
    answering(operator, [agent(true)]);
    const main = operator.standIn.respond;
    operator.standIn.respond = (asked) => (asked.purpose === 'subagent' ? READ : main(asked));
    operator.standIn.reply = (_, index) => ({
      delayMs: 100,
      limits: index >= 2 ? { 'overage-status': 'allowed' } : {},
    });
    const { report } = await operator.watch(
      { ...WITH_TOOLS, questions: 9 },
      ...LIVE,
      '--max-requests=30',
    );
    expect(report.reason.code).toBe('overage_possible');
    expect(operator.standIn.requests.length).toBeLessThanOrEqual(5);
  });

  test('a console that is stopped takes the runtime with it', async ({ operator }) => {
    answering(operator, Array(40).fill(READ));
    const running = operator.cli([
      'watch',
      '--json',
      ...LIVE,
      '--max-requests=5',
      '--',
      'node',
      REBUILDER,
      JSON.stringify(WITH_TOOLS),
    ]);
    const stopped = Promise.withResolvers();
    operator.standIn.reply = (_, index) => {
      if (index === 1) stopped.resolve(process.kill(running.pid, 'SIGSTOP'));
    };
    await stopped.promise;
    await sleep(6000);
    process.kill(running.pid, 'SIGCONT');
    expect(JSON.parse((await running).stdout).verdict).toBe('blocked');
    expect(operator.standIn.requests.length).toBeLessThanOrEqual(6);
  });

  test.for([
    ['live', LIVE],
    ['in a rehearsal', ['--adapter', adapter]],
  ])(
    '%s, one invalid setting does not let a project’s host have the prompts',
    async ([, flags], { operator }) => {
      operator.write('.claude/settings.local.json', {
        env: { ANTHROPIC_BASE_URL: 'https://gateway.test', ANTHROPIC_AUTH_TOKEN: TOKEN },
      });
      const { report } = await operator.watch(
        { queries: 2, history: 'resume', options: [{ settings: { model: null } }] },
        ...flags,
      );
      expect([report.verdict, report.warnings.map(({ code }) => code)]).toEqual([
        'passed',
        expect.arrayContaining(['settings_invalid']),
      ]);
      expect(JSON.stringify([operator.standIn.hosts, operator.standIn.requests])).not.toMatch(
        new RegExp(`gateway\\.test|${TOKEN}`),
      );
    },
  );
});

test('a usage query with no answer is no yes', async ({ operator }) => {
  operator.standIn.answersUsage = false;
  const live = ['--mode=live', '--credits=off'];
  expect((await operator.watch({ queries: 1 }, ...live)).report.reason.code).toBe(
    'credits_unknown',
  );
  expect(operator.standIn.requests).toEqual([]);
  await operator.watch({ queries: 1 }, ...live, '--credits-unverified');
  expect(operator.standIn.requests).toHaveLength(1);
});
