// What the findings make of prompts that went through the simulator.
import { expect, test } from 'vitest';
import { Scrubber } from '#shared/base/scrub.ts';
import { missesIn } from '#shared/cache/findings.ts';
import { compareReports } from '#shared/comparison/compare.ts';
import { assess, buildReport } from '#shared/report/build.ts';
import { headline } from '#shared/report/describe.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import { PromptTap } from '../trace/prompt-tap.ts';
import { commonRecord } from '../trace/recorder.ts';
import { Redactor } from '../trace/redactor.ts';
import { MessagesApi } from './messages.ts';
import { requestSchema } from './prompt.ts';

const ANSWER = 'The quince jam is on the top shelf.';
const MARK = { cache_control: { ttl: '1h' } };
const prose = (topic, lines) =>
  Array.from(
    { length: lines },
    (_, line) => `${topic} rule ${line} holds for shelf ${line * 7}.`,
  ).join(' ');

/** `entry` is what Claude Code says of how it was started. */
function reportOf(bodies, { entry = 'sdk-cli', headers = {}, version = '2.1.257' } = {}) {
  const ledger = new Ledger();
  const tap = new PromptTap(new Redactor(new Scrubber(), 'third_party'), {
    append: (fact) => ledger.add({ ...fact, at: 0 }),
  });
  const api = new MessagesApi(() => ({ text: ANSWER }));
  const billing = {
    text: `x-anthropic-billing-header: cc_version=${version}; cc_entrypoint=${entry};`,
  };
  for (const { session = 'one', system, ...body } of bodies) {
    const metadata = { user_id: `session_${session}` };
    const whole = { model: 'claude-opus-5', stream: true, ...MARK, metadata, ...body };
    tap.onServed(
      api.answer(requestSchema.parse({ ...whole, system: [billing, ...system] }), headers),
    );
  }
  const begun = commonRecord({});
  const record = {
    ...begun,
    kind: 'watch',
    options: conversationOptionsSchema.parse({ mode: 'rehearsal' }),
    runtime: { ...begun.runtime, claude_code: version },
    ended_at: begun.started_at,
  };
  tap.keepDifferences(assess(record, ledger).judged, ledger.blocks);
  return buildReport(record, ledger, []);
}

const FAULTS = {
  tools: { tool: 'Another description.' },
  clock: { hour: 11 },
  git: { status: '?? new.txt' },
  day: { date: '2026-01-02' },
};

/** A request as Claude Code 2.1.257 lays it out, with a mark after each part of the system prompt. */
function turn(
  later,
  { tool = 'Reads.', hour = 10, status = 'clean', date = '2026-01-01', model } = {},
) {
  const context = `<system-reminder>\n# currentDate\nToday's date is ${date}.\n</system-reminder>`;
  const text = (words) => ({ type: 'text', text: words });
  return {
    ...(model && { model }),
    tools: [{ name: 'Read', description: `${tool} ${prose('Tool', 100)}` }],
    system: [
      { ...text(prose('Fixed', 100)), ...MARK },
      { ...text(`It is ${hour} o’clock. ${prose('Own', 50)}\n\ngitStatus: ${status}`), ...MARK },
    ],
    messages: [
      { role: 'user', content: [text(context), text('Where is the quince jam?')] },
      ...(later
        ? [
            { role: 'assistant', content: ANSWER },
            { role: 'user', content: 'And the tea?' },
          ]
        : []),
    ],
  };
}

test('each of four causes is listed with just what it loses when it is the only one', () => {
  const alone = Object.values(FAULTS).map(
    (fault) => reportOf([turn(false), turn(true, fault)]).findings,
  );
  expect(alone.map(({ length }) => length)).toEqual([1, 1, 1, 1]);
  const report = reportOf([turn(false), turn(true, Object.assign({}, ...Object.values(FAULTS)))]);
  const figures = (findings) =>
    findings.map(({ message, tokens, cost_usd }) => [message, tokens, cost_usd]).sort();
  expect(figures(report.findings).map((row) => row.slice(0, 2))).toEqual(
    figures(alone.flat()).map((row) => row.slice(0, 2)),
  );
  const [, request] = report.model_requests;
  expect(request.differences.map(({ block }) => block)).toEqual([1, 3, 3, 4]);
  expect(missesIn(report.findings)).toEqual({ count: 1, lost: request.lost_tokens });
});

test('many tools that leave at once hide no later cause', () => {
  const first = turn(false);
  const server = Array.from({ length: 60 }, (_, at) => ({ name: `mcp__pantry__shelf_${at}` }));
  const { findings } = reportOf([
    { ...first, tools: [...first.tools, ...server] },
    turn(true, FAULTS.day),
  ]);
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('“pantry”'),
    expect.stringContaining('the date had changed'),
  ]);
});

test('a small loss is priced, and projected onto a long history', () => {
  const [finding] = reportOf([turn(false), turn(true, FAULTS.day)]).findings;
  expect(finding.tokens).toBeLessThan(50);
  // On Opus 5, a million tokens cost $10 to write for an hour, and $0.50 to read.
  expect(finding.cost_usd).toBeCloseTo((finding.tokens * 9.5) / 1e6, 4);
  expect(finding.projected).toEqual({
    history_tokens: 50_000,
    tokens: 50_022,
    cost_usd: expect.closeTo(0.47, 1),
  });
});

test('an unknown model has no price, and ranks after a smaller loss that has one', () => {
  const unknown = [
    turn(false, { model: 'claude-nova-1' }),
    turn(true, { model: 'claude-nova-1', ...FAULTS.tools }),
  ];
  const long = (body) => ({
    ...body,
    session: 'two',
    tools: [{ name: prose('Long', 600) }, ...body.tools],
  });
  const { findings } = reportOf([turn(false), turn(true, FAULTS.day), ...unknown.map(long)]);
  expect(
    findings.map(({ cause, cost_usd, projected }) => [cause, cost_usd, projected.cost_usd]),
  ).toEqual([
    ['history_changed', expect.any(Number), expect.any(Number)],
    ['tools_changed', null, null],
  ]);
});

test.for([
  [
    { entry: 'sdk-ts', headers: { 'user-agent': 'claude-cli (sdk-ts, agent-sdk/0.3.257)' } },
    'sdk',
    /^Upgrade to @anthropic-ai\/claude-agent-sdk 0\.3\.270/,
  ],
  [{ entry: 'sdk-ts' }, 'cli', /^Upgrade to Claude Code 2\.1\.270/],
  [{ entry: 'sdk-py' }, 'python_sdk', /^Upgrade to a version of claude-agent-sdk that includes/],
  [{ version: '2.1.341' }, 'cli', /^Keep one Claude Code process/],
])(
  'a remedy is worded for the way in which the client reaches Claude: %#',
  ([sender, route, remedy]) => {
    const { client, findings } = reportOf([turn(false), turn(true, FAULTS.day)], sender);
    expect([client.route, findings[0].remedy]).toEqual([route, expect.stringMatching(remedy)]);
  },
);

const MANUAL = prose('Pantry', 900);
const QUESTIONS = ['Where is the jam?', 'Who took the tin of tea?', 'What is on shelf nine?'];
const callsWith = (layout) =>
  reportOf(
    QUESTIONS.map((question, session) => {
      const [system, content] = layout(question);
      return {
        session,
        system: [{ type: 'text', text: system, ...MARK }],
        messages: [{ role: 'user', content }],
      };
    }),
  );
const shared = callsWith((question) => [MANUAL, question]);

test.for([
  ['before the question', (question) => ['Be brief.', `${MANUAL} ${question}`]],
  ['after the question', (question) => ['Be brief.', `${question}\n${MANUAL}`]],
  ['in JSON', (question) => ['Be brief.', JSON.stringify({ question, manual: MANUAL })]],
  ['in a system prompt that varies', (question) => [`${question.length} ${MANUAL}`, question]],
])('the same long text %s is unshared, and a comparison shows the gain', ([, layout]) => {
  const report = callsWith(layout);
  expect(report.findings).toMatchObject([{ kind: 'unshared', fails: false, requests: [2, 3] }]);
  expect(report.findings[0].tokens / (MANUAL.length / 2)).toBeCloseTo(1, 1);
  expect(headline(report)).toMatch(/^Each call pays for the same text again/);
  expect([compareReports(report, shared).result, compareReports(shared, report).result]).toEqual([
    'better',
    'regressed',
  ]);
});

test('text that calls share, or that differs between them, is no finding', () => {
  const own = callsWith((question) => ['Be brief.', prose(question, 900)]);
  expect([shared.findings, own.findings, compareReports(shared, shared).result]).toEqual([
    [],
    [],
    'same',
  ]);
});
