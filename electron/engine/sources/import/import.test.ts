import { truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { SECRET_PROMPT, SessionFile, jpConnection, jpLog, toLines } from '#fixtures/logs.ts';
import { endTurn, usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { outcome } from '#shared/report/describe.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { importFiles } from './import.ts';

function importing(operator, ...files) {
  const paths = files.map((file, index) =>
    operator.write(`file ${index}.txt`, Array.isArray(file) ? toLines(file) : file),
  );
  return importFiles(operator.context, { paths }, { signal: new AbortController().signal });
}
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const results = ({ model_requests }) =>
  model_requests.map((one) => [one.purpose, one.outcome, one.cause?.code].join(' ').trim());

test('JP’s three cases come out as published, and caching off on purpose fails nothing', async ({
  operator,
}) => {
  const report = await importing(operator, jpLog());
  expect(report).toMatchObject({
    kind: 'import',
    mode: 'imported',
    verdict: 'passed',
    cases: [],
    runtime: { adapter: '0.76.0' },
  });
  expect(report.model_requests).toMatchObject([
    { ...usage(2, 8891, 0, 7), reusable_tokens: null, cause: null },
    { ...usage(2, 0, 8891, 7), reusable_tokens: 8891, lost_tokens: 0, cause: null },
    {
      ...usage(8893, 0, 0, 7),
      lost_tokens: 8891,
      outcome: 'excused',
      cause: { code: 'caching_off' },
    },
  ]);
  expect(operator.context.store.runs.report('last')).toEqual(report);
});

test('no prompt, answer or identifier of any format is stored or exported', async ({
  operator,
}) => {
  const plain = jpLog().map(({ message }) => message);
  const report = await importing(operator, jpLog(), plain, new SessionFile().grow(2).lines);
  const exported = Object.keys(FORMATS).map((format) => exportReport(report, format));
  expect(report.model_requests).toHaveLength(8);
  expect(operator.leaks(...exported)).toEqual([]);
  expect(JSON.stringify([operator.context.store.runs.trace(report.id), exported])).not.toMatch(
    /quince|pantry|shelf|INV-1042/,
  );
});

test('a plain log without raw messages gives each turn’s totals, and says so', async ({
  operator,
}) => {
  const prompt = (id) => ({ id, method: 'session/prompt', params: { sessionId: 'a' } });
  const totals = {
    inputTokens: 2,
    cachedWriteTokens: 900,
    cachedReadTokens: 0,
    outputTokens: 5,
    totalTokens: 907,
  };
  const report = await importing(operator, [
    { id: 0, method: 'initialize', params: { clientInfo: { name: 'acpx', version: '0.19.1' } } },
    prompt(1),
    // The agent numbers its own requests.
    { id: 1, method: 'fs/read_text_file', params: {} },
    { id: 1, result: { content: SECRET_PROMPT } },
    { id: 1, ...endTurn({ usage: totals }) },
    prompt(2),
    { id: 2, ...endTurn({ usage: totals }) },
  ]);
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    client: { name: 'acpx', version: '0.19.1', exit_code: null },
  });
  expect(report.model_requests).toMatchObject(
    Array(2).fill({ ...usage(2, 900, 0, 5), is_turn_total: true, lost_tokens: null }),
  );
  expect(codes(report)).toEqual(['turn_totals']);
});

test('a session file shows where the cache was lost, and what is no miss', async ({ operator }) => {
  const file = new SessionFile()
    .turn(usage(2, 5000, 0))
    .turn(usage(2, 900, 0), { isSidechain: true })
    .turn(usage(2, 100, 5000), { content: [{ type: 'tool_result' }] })
    .turn(usage(2, 4200, 1000))
    .turn(usage(2, 5300, 0), { model: 'claude-sonnet-5' })
    .add({
      type: 'assistant',
      message: { id: 'error', model: '<synthetic>', usage: usage(0, 0, 0) },
    })
    .wait(61)
    .turn(usage(2, 5400, 0), { model: 'claude-sonnet-5' })
    .add({ type: 'system', subtype: 'compact_boundary' })
    .turn(usage(2, 700, 0))
    .turn(usage(800, 0, 0));
  const report = await importing(operator, file.lines);
  expect(results(report)).toEqual([
    'prompt unjudged',
    'subagent unjudged',
    'tool_result hit',
    'prompt miss unknown',
    'prompt miss model_changed',
    'prompt excused expired',
    'prompt unjudged',
    'prompt unjudged',
  ]);
  expect(report.model_requests[3]).toMatchObject({
    reusable_tokens: 5100,
    lost_tokens: 4100,
    output_tokens: 7,
  });
  expect(outcome(report)).toBe(
    '2 of 3 follow-up requests that could be checked missed the cache, and lost 9,300 cached tokens. Request 7 started over within a session, as after a compaction, so it was not checked for a cache hit. Request 8 lacked the per-request token counts that a comparison needs, so it was not checked for a cache hit.',
  );
  expect(codes(report)).toEqual(['zeros_may_be_unreported', 'compactions']);
  expect(exportReport(report, 'junit')).toContain('tests="4" failures="2" errors="0" skipped="1"');
});

test('a history that was copied into another session counts once, in either order', async ({
  operator,
}) => {
  const file = new SessionFile().grow(2);
  const original = [...file.lines];
  const copy = file
    .wait(1)
    .turn(usage(2, 50, 200))
    .lines.map((line) => ({ ...line, sessionId: 'copy' }));
  for (const files of [
    [original, copy],
    [copy, original],
  ]) {
    expect(results(await importing(operator, ...files))).toEqual([
      'prompt unjudged',
      'prompt hit',
      'prompt hit',
    ]);
  }
});

test('a rebuilt history is matched to its own conversation, with the causes that the wire supports', async ({
  operator,
}) => {
  const [a, b] = ['It is in the pantry, on the top shelf.', 'No.'];
  const report = await importing(
    operator,
    [
      { counters: usage(2, 5000, 0), question: 'Where?', answer: a },
      { counters: usage(2, 900, 0), question: 'Where?', answer: b },
      { counters: usage(2, 50, 5000), question: 'Sure?', answer: 'Yes.', history: ['Where?', a] },
      {
        counters: usage(2, 950, 0),
        question: 'Why?',
        answer: 'So.',
        history: ['Where?', b],
        options: { effort: 'low' },
      },
      {
        counters: usage(2, 5100, 0),
        history: ['Where?', a, 'Sure?', 'Yes.'],
        options: { systemPrompt: 'Other' },
      },
      { counters: usage(2, 700, 0), history: ['Something else', 'Yes.'] },
    ].flatMap((query, index) => jpConnection(index, { session: `s${index}`, ...query })),
  );
  expect(report.model_requests.map(({ continues, cause }) => [continues, cause?.code])).toEqual([
    [null, undefined],
    [null, undefined],
    [0, undefined],
    [1, 'settings_changed'],
    [2, 'system_changed'],
    [null, undefined],
  ]);
});

const SESSION = toLines(new SessionFile().grow(2).lines);

test.for([
  ['a byte order mark and CRLF', `\ufeff${SESSION.replaceAll('\n', '\r\n\r\n')}`, []],
  ['no last line break', SESSION.trimEnd(), []],
  ['a cut last line', `${SESSION}{"type":"assis`, ['line_cut']],
])('a file with %s is read', async ([, text, warnings], { operator }) => {
  const report = await importing(operator, text);
  expect([report.verdict, codes(report)]).toEqual([
    'passed',
    [...warnings, 'zeros_may_be_unreported'],
  ]);
});

test.for([
  ['line_damaged', 'file 1.txt, line 2', SESSION.replace('\n', '\n{"cut\n')],
  ['line_damaged', 'file 1.txt, line 8', `${SESSION}{"method":"initialize"}\n`],
  ['file_empty', 'file 1.txt', '\n'],
])('%s names %s, and the rest is judged', async ([code, place, text], { operator }) => {
  const { verdict, warnings } = await importing(operator, SESSION, text);
  expect([verdict, warnings[0]]).toEqual([
    'passed',
    { code, message: expect.stringContaining(place) },
  ]);
});

test.for([
  [
    'line 1: This line is in no known format. ACP Qualify imports JSON lines from a JP log, or',
    [SESSION, '{"hello":1}'],
  ],
  ['is empty', ['\n']],
])('%j stores nothing, not even of a good file', async ([message, files], { operator }) => {
  await expect(importing(operator, ...files)).rejects.toThrow(message);
  expect(operator.context.store.runs.list({})).toEqual([]);
});

test('a file past the limit is refused without being read', async ({ operator }) => {
  const path = operator.write('huge.jsonl', '');
  truncateSync(path, LIMITS.importBytes + 1);
  const { exitCode, stderr } = await operator.cli(['import', path]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('larger than the limit')]);
});

const twoTurns = (between, second = usage(2, 15_000, 5000)) =>
  between(new SessionFile().turn(usage(2, 20_000, 0))).turn(second).lines;
const inLast = (lines, change) =>
  lines.map((line, index) => (index >= lines.length - 2 ? { ...line, ...change(line) } : line));
const plain = (file) => file;

test.for([
  [
    'the service’s own reason',
    inLast(twoTurns(plain), ({ message }) => ({
      message: { ...message, diagnostics: { cache_miss_reason: { type: 'tools_changed' } } },
    })),
    'tools_changed',
    'service',
  ],
  [
    'a change of effort',
    inLast(
      twoTurns(plain).map((line) => ({ ...line, effort: 'high' })),
      () => ({ effort: 'low' }),
    ),
    'settings_changed',
    'options',
  ],
  [
    'an interruption',
    twoTurns((file) =>
      file.add({
        type: 'user',
        message: { role: 'user', content: '[Request interrupted by user]' },
      }),
    ),
    'history_changed',
    'inferred',
  ],
  [
    'a read that gets past its first request',
    twoTurns((file) => file.turn(usage(2, 15_000, 20_000)), usage(2, 16_000, 20_000)),
    'history_changed',
    'inferred',
  ],
  ['nothing', twoTurns(plain), 'unknown', 'inferred'],
])('a miss is explained by %s', async ([, lines, cause, evidence], { operator }) => {
  expect((await importing(operator, lines)).findings).toMatchObject([
    { kind: 'miss', tokens: 15_000, cause, evidence },
  ]);
});

test('the order of the lines changes no verdict', async ({ operator }) => {
  const { lines } = new SessionFile()
    .turn(usage(2, 900, 0))
    .wait(1)
    .turn(usage(2, 100, 900))
    .wait(1)
    .turn(usage(2, 1100, 0));
  expect(results(await importing(operator, lines.toReversed()))).toEqual(
    results(await importing(operator, lines)),
  );
});

test('with an advisor, the first pass says what was read and the last what is left', async ({
  operator,
}) => {
  const passes = [usage(2, 100, 900), usage(2, 50, 1000)].map((pass) => ({
    ...pass,
    type: 'message',
  }));
  const { lines } = new SessionFile()
    .turn(usage(2, 900, 0))
    .turn({ ...usage(4, 150, 1900), iterations: passes })
    .turn(usage(2, 10, 1050));
  expect(results(await importing(operator, lines))).toEqual([
    'prompt unjudged',
    'prompt hit',
    'prompt hit',
  ]);
});

test('a folder is judged, and what is left out of it is named on screen only', async ({
  operator,
}) => {
  operator.write('folder/good.jsonl', toLines(new SessionFile().grow(2).lines));
  operator.write('folder/deep/empty.jsonl', '');
  operator.write('folder/notes.md', '# Notes');
  operator.write('folder/quillfeather-divorce.pdf', 'PDF');
  const { stdout, stderr } = await operator.cli(['import', '--json', 'folder']);
  const report = JSON.parse(stdout);
  expect(stderr).toMatch(/empty files: empty.jsonl[^]*notes.md; quillfeather-divorce.pdf/);
  expect(report.warnings[1].message).toContain('2 files in the folder');
  expect(operator.leaks(stdout)).toEqual([]);
  expect([report.verdict, codes(report)]).toEqual([
    'passed',
    expect.arrayContaining(['file_empty', 'file_skipped']),
  ]);
});

test('the account in a model’s ARN is neither stored nor exported', async ({ operator }) => {
  const model = 'arn:aws:bedrock:us-east-1:123456789012:inference-profile/claude';
  const path = operator.write('bedrock.jsonl', SESSION.replace(/(?<="model":")[^"]+/g, model));
  for (const command of ['import', 'audit']) {
    const since = command === 'audit' ? ['--since', '2020-01-01'] : [];
    const { stdout } = await operator.cli([command, '--json', ...since, path]);
    expect(stdout).toContain('us-east-1:[id]:');
    expect(stdout).not.toContain('123456789012');
  }
});

test('a line that is nested too deeply is named, with no stack trace', async ({ operator }) => {
  const nested = `{"jsonrpc":"2.0","id":1,"method":"session/new","params":{"_meta":{"claudeCode":{"options":{"tools":${'['.repeat(50_000)}${']'.repeat(50_000)}}}}}}`;
  const { verdict, warnings } = await importing(operator, SESSION, `${nested}\n`);
  expect([verdict, warnings[0].message]).toEqual([
    'passed',
    expect.stringContaining('file 1.txt, line 1'),
  ]);
});
