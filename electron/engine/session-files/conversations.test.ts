// Each of these is imported and audited, and the two have to agree.
import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { SessionFile, jpConnection, streamJson, toLines } from '#fixtures/logs.ts';
import { chunk, endTurn, failure, usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { ALL_TIME } from '#shared/audit/span.ts';
import { audit } from '../jobs/audit.ts';
import { importFiles } from '../sources/import/import.ts';

const control = { signal: new AbortController().signal };
const causesIn = ({ findings }) =>
  findings.map(({ cause, evidence, tokens, message }) => ({ cause, evidence, tokens, message }));
const codes = ({ warnings }) => warnings.map(({ code }) => code);

async function read(operator, ...files) {
  const paths = files.map((lines, index) => operator.write(`logs/${index}.jsonl`, toLines(lines)));
  const report = await importFiles(operator.context, { paths }, control);
  const { audit: audited } = await audit(operator.context, { paths, span: ALL_TIME }, control);
  expect([audited.totals, audited.models, causesIn(audited)]).toEqual([
    report.summary.totals,
    report.summary.models,
    causesIn(report),
  ]);
  expect(codes(report)).toEqual(expect.arrayContaining(codes(audited)));
  return { ...report, totals: report.summary.totals, audited };
}

const starting = (written, cached, id) => ({ ...usage(2, written, cached), output_tokens: 3, id });
const hours = (count) => new Date(Date.UTC(2021, 0, 12, 0, count * 60));
const changed = (lines, change) =>
  lines.map((line) =>
    line.type === 'assistant' ? { ...line, message: { ...line.message, ...change } } : line,
  );

test('runs that resume one session are one conversation, whatever their files are called', async ({
  operator,
}) => {
  const session = randomUUID();
  const run = (at, counters) => streamJson({ session, at, answers: [counters], output: 3 });
  const { verdict, totals } = await read(
    operator,
    run(hours(0.1), starting(8100, 1000)),
    run(hours(0), starting(8000, 1000)),
  );
  expect([verdict, totals.lost_tokens]).toEqual(['failed', 8000]);
});

test('logs that share a made-up session id stay apart', async ({ operator }) => {
  const run = () =>
    streamJson({ session: 'one', answers: [starting(8000, 0, 'msg_1')], output: 3 });
  const { totals } = await read(operator, run(), run());
  expect(totals).toMatchObject({ requests: 2, lost_tokens: null });
});

test('a pause between a log’s own times is an expiry, and only inferred', async ({ operator }) => {
  const run = (at) => streamJson({ session: 'one', at, answers: [starting(8000, 0)], output: 3 });
  const { findings } = await read(operator, [...run(hours(0)), ...run(hours(3))]);
  expect(findings).toMatchObject([{ kind: 'expired', evidence: 'inferred', tokens: 8000 }]);
});

test('a log beside its session file counts once', async ({ operator }) => {
  const { lines } = new SessionFile().turn(usage(2, 9000, 0)).turn(usage(2, 8100, 1000));
  const [first, second] = [lines[2], lines[5]].map(({ message }) => message.id);
  const answers = [starting(9000, 0, first), starting(8100, 1000, second)];
  const log = streamJson({ session: lines[1].sessionId, answers, output: 14 });
  const { totals, summary } = await read(operator, log, lines);
  expect(totals).toMatchObject({
    requests: 2,
    incomplete: 0,
    lost_tokens: 8000,
    output_tokens: 14,
  });
  expect(summary.sessions).toHaveLength(1);
});

test.for([
  ['one answer gets its turn’s output', 1, { output_tokens: 619, incomplete: 0 }],
  ['several are incomplete', 2, { output_tokens: null, incomplete: 2 }],
])('of a log’s starting output counts, %s', async ([, length, expected], { operator }) => {
  const answers = Array.from({ length }, (_, at) => starting(900, at * 900));
  const { totals } = await read(operator, streamJson({ session: 'one', answers, output: 619 }));
  expect(totals).toMatchObject(expected);
});

test('work that only Claude Code’s own totals show is named, and never added', async ({
  operator,
}) => {
  const modelUsage = {
    'claude-opus-5': { inputTokens: 2, cacheCreationInputTokens: 900, outputTokens: 3 },
    'claude-haiku-4-5': { cacheReadInputTokens: 40_000, outputTokens: 500 },
  };
  const log = streamJson({ session: 'one', answers: [starting(900, 0)], output: 3, modelUsage });
  const { totals, audited } = await read(operator, log);
  expect(totals).toMatchObject({ cache_read_input_tokens: 0, output_tokens: 3 });
  expect(audited.warnings).toEqual([
    { code: 'unseen_tokens', message: expect.stringContaining('40,500 tokens') },
  ]);
});

test('each run of a resumed session has its own totals, and the same tools are no cause', async ({
  operator,
}) => {
  const session = randomUUID();
  const run = (at, more) => {
    const own = { inputTokens: 2, cacheCreationInputTokens: 9000, outputTokens: 3 };
    const modelUsage = { 'claude-opus-5': own, ...more };
    const [init, ...rest] = streamJson({
      session,
      at,
      answers: [starting(9000, 0)],
      output: 3,
      modelUsage,
    });
    return [{ ...init, tools: ['Read'] }, ...rest];
  };
  const helper = { 'claude-haiku-4-5': { cacheCreationInputTokens: 700 } };
  const { warnings, findings } = await read(operator, run(hours(0)), run(hours(0.01), helper));
  expect([warnings[0].message, findings[0].cause]).toEqual([
    expect.stringContaining('700 tokens'),
    'unknown',
  ]);
});

test('a compaction in a run of its own is listed as unreported, and what follows begins anew', async ({
  operator,
}) => {
  const session = randomUUID();
  const run = (at, written) =>
    streamJson({ session, at, answers: [starting(written, 1000)], output: 3 });
  const [init, result] = streamJson({ session, answers: [], output: 0 });
  const boundary = { ...init, subtype: 'compact_boundary' };
  const compaction = [
    init,
    boundary,
    { type: 'user', session_id: session, timestamp: hours(0.02) },
    result,
  ];
  const { totals, model_requests } = await read(
    operator,
    run(hours(0.04), 2000),
    compaction,
    run(hours(0), 9000),
  );
  expect(model_requests.map((one) => one.unjudged_because)).toEqual([
    'first',
    'aside',
    'new_conversation',
  ]);
  expect(totals).toMatchObject({ incomplete: 1, lost_tokens: null });
});

test('totals that a resumed session carries over are not taken for unseen work', async ({
  operator,
}) => {
  const session = randomUUID();
  const run = (count) => {
    const own = {
      inputTokens: 2 * count,
      cacheCreationInputTokens: 9000 * count,
      outputTokens: 3 * count,
    };
    return streamJson({
      session,
      at: hours(count),
      answers: [starting(9000, 0)],
      output: 3,
      modelUsage: { 'claude-opus-5': own },
    });
  };
  const { warnings, audited } = await read(operator, run(1), run(2));
  expect([warnings, audited.warnings]).toEqual([[], []]);
});

test('an advisor’s pass counts under its own model', async ({ operator }) => {
  const iterations = [
    { ...usage(2, 100, 900), type: 'message' },
    { ...usage(5000, 0, 0), output_tokens: 80, type: 'advisor_message', model: 'claude-fable-5' },
    { ...usage(2, 50, 1000), type: 'message' },
  ];
  const { lines } = new SessionFile()
    .turn(usage(2, 900, 0))
    .turn({ ...usage(4, 150, 1900), iterations })
    .turn(usage(2, 10, 1050));
  const { verdict, findings, summary } = await read(operator, lines);
  expect([verdict, findings]).toEqual(['passed', []]);
  expect(summary.models).toMatchObject([
    { name: 'claude-opus-5', input_tokens: 8 },
    { name: 'claude-fable-5', input_tokens: 5000, output_tokens: 80 },
  ]);
});

test('a turn whose totals are all zeros is unreported', async ({ operator }) => {
  const zeros = { inputTokens: 0, outputTokens: 0, cachedReadTokens: 0, cachedWriteTokens: 0 };
  const log = [
    { id: 1, method: 'session/prompt', params: { sessionId: 'one' } },
    { id: 1, ...endTurn({ usage: zeros }) },
  ];
  const { totals } = await read(operator, log);
  expect(totals).toMatchObject({ requests: 1, incomplete: 1, input_tokens: null });
});

test('each compaction, and each answer with no stop reason, is named as a gap', async ({
  operator,
}) => {
  const compacted = (file) =>
    file
      .add({ type: 'system', subtype: 'compact_boundary', parentUuid: null })
      .add({ type: 'user', isCompactSummary: true });
  const { lines } = compacted(compacted(new SessionFile().grow(2)).grow(2));
  const { audited } = await read(operator, changed(lines, { stop_reason: null }));
  expect(audited.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('2 compactions'),
    expect.stringContaining('4 answers'),
  ]);
});

test.for(['relay', 'msg_relay'])(
  'answers that a gateway all calls %s stay apart',
  async (id, { operator }) => {
    const { verdict, totals } = await read(
      operator,
      changed(new SessionFile().grow(3).lines, { id }),
    );
    expect([verdict, totals.requests]).toEqual(['passed', 3]);
  },
);

test('another vendor’s model is listed apart, and not judged', async ({ operator }) => {
  const { lines } = new SessionFile().turn(usage(2, 9000, 0)).turn(usage(9000, 0, 10));
  const { verdict, totals, findings, audited } = await read(
    operator,
    new SessionFile().grow(2).lines,
    changed(lines, { model: 'glm-5' }),
  );
  expect([verdict, totals.requests, findings]).toEqual(['passed', 2, []]);
  expect(audited.other_models).toMatchObject([{ name: 'glm-5', requests: 2 }]);
});

test('a forked subagent continues its parent', async ({ operator }) => {
  const parent = new SessionFile().turn(usage(2, 9000, 0)).lines;
  const common = { sessionId: parent[1].sessionId, isSidechain: true, agentId: 'a1' };
  const fork = new SessionFile(undefined, common)
    .wait(1)
    .turn(usage(2, 8100, 1000), { isSidechain: true })
    .lines.slice(1);
  const copy = { ...parent[3], ...common, uuid: randomUUID(), parentUuid: null };
  const chained = fork.map((line, at) => ({ ...line, parentUuid: (fork[at - 1] ?? copy).uuid }));
  const { totals, model_requests } = await read(operator, [copy, ...chained], parent);
  expect([totals.lost_tokens, model_requests.map(({ purpose }) => purpose)]).toEqual([
    8000,
    ['prompt', 'subagent'],
  ]);
});

const SEARCH = { content: [{ type: 'tool_use', id: 'toolu_1', name: 'ToolSearch', input: {} }] };
const THOUGHT = { content: [{ type: 'thinking', thinking: 'Hm.' }] };
const OLD_MODEL = { model: 'claude-sonnet-4-5' };
const NEW_TOOLS = { type: 'attachment', attachment: { type: 'deferred_tools_delta' } };

// The first request caches 5,000 tokens, and the second 9,000.
test.for([
  ['after ToolSearch', { second: SEARCH, third: usage(2, 9100, 0) }, /after a ToolSearch call/],
  ['after ToolSearch, past the first prompt', { second: SEARCH }, /a later message changed/],
  [
    'after new tools were listed',
    { between: NEW_TOOLS, third: usage(2, 8100, 1000) },
    /list of tools changed/,
  ],
  [
    'at the first thought',
    { last: THOUGHT, third: usage(2, 8100, 1000) },
    /Thinking was turned on/,
  ],
  ['with a shorter prompt', { third: usage(2, 1000, 5000) }, /something was removed/],
  ['after a thought, in an old Claude Code', { second: THOUGHT, version: '2.0.55' }, /then drop/],
  ['after a thought that Claude Code keeps', { second: THOUGHT }, /a later message changed/],
])('the cause of a miss %s', async ([, given, message], { operator }) => {
  const { second, between, last, third = usage(2, 4100, 5000), version = '2.1.257' } = given;
  const file = new SessionFile(undefined, { version })
    .turn(usage(2, 5000, 0))
    .turn(usage(2, 4000, 5000));
  if (between) file.add(between);
  const { lines } = file.turn(third);
  const parts = [
    lines.slice(0, 4),
    changed(lines.slice(4, 7), second),
    changed(lines.slice(7), last),
  ];
  const { findings } = await read(operator, changed(parts.flat(), OLD_MODEL));
  expect(findings).toMatchObject([
    { evidence: 'inferred', message: expect.stringMatching(message) },
  ]);
});

test('a history that is replayed while a prompt fails is not its answer, and a paste of it is judged', async ({
  operator,
}) => {
  const [question, answer] = ['When are pears pruned?', 'Pear trees are pruned in late winter.'];
  const line = (from, message) => ({ connection: 1, from, message });
  const replayed = chunk(answer);
  replayed.params.sessionId = 'first';
  const log = [
    ...jpConnection(0, { session: 'first', counters: usage(2, 9000, 0), question, answer }),
    line('jp', { id: 1, method: 'session/load', params: { sessionId: 'first' } }),
    line('jp', {
      id: 2,
      method: 'session/prompt',
      params: { sessionId: 'first', prompt: [{ type: 'text', text: 'And plums?' }] },
    }),
    line('agent', replayed),
    line('agent', { id: 2, ...failure('Session not found in /srv/orchard/state') }),
    line('agent', { id: 1, result: {} }),
    ...jpConnection(2, {
      session: 'second',
      counters: usage(2, 8100, 1000),
      question: `Assistant: ${answer}\nAnd plums?`,
    }),
  ];
  const path = operator.write('log.jsonl', toLines(log));
  const { verdict, warnings, model_requests } = await importFiles(
    operator.context,
    { paths: [path] },
    control,
  );
  expect([verdict, model_requests.at(-1)]).toMatchObject([
    'failed',
    { continues: 0, lost_tokens: 8000 },
  ]);
  expect(warnings).toContainEqual({
    code: 'turns_failed',
    message:
      '1 prompt ended in an error: “Session not found in [path]”. Fix the error and run the client again, as the result may be incomplete.',
  });
});

test('two sessions behind a gateway with one message id share no request', async ({ operator }) => {
  const session = (size) =>
    changed(new SessionFile().turn(usage(2, size, 0)).turn(usage(2, 100, size)).lines, {
      id: 'msg_relay',
    });
  const { totals } = await read(operator, session(5000), session(9000));
  expect(totals).toMatchObject({ requests: 4, lost_tokens: 0 });
});

test('a log’s zeros were reported, so a request that wrote and read nothing is judged', async ({
  operator,
}) => {
  const answers = [starting(9000, 0), { ...starting(0, 0), input_tokens: 9100 }];
  const { totals } = await read(operator, streamJson({ session: 'one', answers, output: 6 }));
  expect(totals.lost_tokens).toBe(9000);
});
