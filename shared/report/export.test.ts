import { parse as parseCsv } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GOOD, claudeTurn, messageStart, sdk, usage } from '#fixtures/messages.ts';
import {
  GOOD_TURNS,
  conversationOf,
  readingAt,
  reportOf,
  reportOn,
  runOf,
} from '#fixtures/runs.ts';
import { evidenceOf } from '../run/modes.ts';
import { caseTable } from './case-table.ts';
import { escapeMarkdown } from '../document/escape.ts';
import { exportReport } from './export.ts';
import { FORMATS } from './formats.ts';
import { requestTable } from './requests.ts';

const partial = reportOf(GOOD_TURNS.with(2, claudeTurn(usage(8893, 0, null))));

function withText(text) {
  const report = reportOn(runOf([claudeTurn(GOOD.initial)], {}, { note: text }), [
    readingAt(0, 12, { note: text }),
  ]);
  report.cases[0].answer = text;
  return report;
}

test.for(Object.keys(FORMATS))(
  '%s says what a rehearsal may claim, and marks a candidate',
  (format) => {
    const run = runOf(GOOD_TURNS, { mode: 'rehearsal' });
    run.record.runtime.adapter = '0.80.0';
    const text = exportReport(reportOn(run, [readingAt(0, 12)]), format);
    expect(text).toContain(evidenceOf('rehearsal'));
    expect(text).toMatch(/unpinned|2\.1\.257,false/);
  },
);

test.for([
  ['md', '| 8,893 | 0 | unreported | 7 |'],
  ['html', '<td class="figure">0</td><td class="figure">unreported</td>'],
  ['csv', ',8893,0,unreported,7,'],
  ['requests-csv', ',8893,0,unreported,7,8891,unreported,unjudged,'],
  ['md', '???? | 8,893 | 0 | unreported | 7 | 8,891 | unreported |'],
  ['junit', 'cache_creation_input_tokens=0 cache_read_input_tokens=unreported'],
  ['json', '"cache_read_input_tokens": null'],
])('%s keeps unreported apart from 0', ([format, text]) => {
  expect(exportReport(partial, format)).toContain(text);
});

test('the chart gives unreported a look of its own, and 0 none', () => {
  const kinds = caseTable(partial).rows.map(([, , bar]) => bar.segments.map(({ kind }) => kind));
  expect(kinds.slice(1)).toEqual([
    ['read', 'uncached'],
    ['uncached', 'unreported'],
  ]);
});

test('an output count from an unfinished stream is not passed off as final', () => {
  const report = reportOf([[messageStart(GOOD.initial)]]);
  expect(exportReport(report, 'md')).toContain('| 1 (not final) |');
});

test('a field that the report does not list is dropped', () => {
  const run = runOf();
  for (const part of [run.record, run.record.runtime, run.record.options, run.record.thread])
    part.email = 'x';
  expect(exportReport(reportOn(run), 'json')).not.toContain('email');
});

test('Markdown has its verdict first, one table, and the rest folded', () => {
  const markdown = exportReport(reportOf(), 'md');
  expect(markdown).toMatch(/^## ACP Qualify: Passed \(live\)\n/);
  expect(markdown.split('<details>')[0].match(/^\| --- /gm)).toHaveLength(1);
  expect(markdown).toMatch(
    /\|\n\nPrompt tokens.*\n\n### Plan usage.*\n\n.*\n\n### Not covered.*\n\n.*--grow 2 to test that\.\n\n<details>[^]*does not prove[^]*<\/details>\n$/,
  );
});

test('the command is in the Markdown only when it is given, and in no other export', () => {
  const report = conversationOf([usage(0, 800, 0), usage(0, 100, 800)]);
  const command = 'sh scenario.sh --jam';
  const holders = Object.keys(FORMATS).filter((format) =>
    exportReport(report, format, { command }).includes(command),
  );
  expect(holders).toEqual(['md']);
  expect(exportReport(report, 'md')).not.toContain('The command was');
});

test('a long run lists the requests that lost the most, and only the HTML lists all', () => {
  const hits = Array.from({ length: 99 }, (_, at) => usage(0, 100, at * 100));
  const report = conversationOf([...hits, usage(0, 10_000, 0)]);
  expect(requestTable(report, false)).toMatchObject({
    rows: [expect.arrayContaining(['100', '9,900'])],
    note: expect.stringContaining('1 of 100 requests'),
  });
  expect(requestTable(conversationOf(hits), false).note).toContain('the first 60 of 99');
  expect(exportReport(report, 'html').match(/<div class="bar">/g)).toHaveLength(100);
});

test('JUnit is not green for a run that was stopped between cases', () => {
  const run = runOf(GOOD_TURNS.slice(0, 1), {}, { stop: { code: 'overage_possible' } });
  expect(exportReport(reportOn(run), 'junit')).toContain('failures="0" errors="1" skipped="2"');
});

const pieces = [
  '<b>',
  '</details>',
  '"',
  '&amp;',
  '|',
  '\n',
  '\r',
  '# ',
  '=',
  '@',
  '[a](b)',
  '`',
  ',',
  '\0',
  'a',
];
const hostile = fc.string({ unit: fc.constantFrom(...pieces) }).map((text) => `${text}.`);

test('a note or an answer adds no markup', async () => {
  const structure = (text, format) =>
    exportReport(withText(text), format)
      .replace(/\\.|`@[a@.]+`/g, '')
      .match(format === 'md' ? /[<|`[\n#]/g : /[<>"\0]/g);
  await fc.assert(
    fc.property(hostile, fc.constantFrom('md', 'html', 'junit'), (text, format) => {
      expect(structure(text, format)).toEqual(structure('plain', format));
    }),
  );
});

test.for([
  ['ask @ada or @org/team.', 'ask `@ada` or `@org/team`.'],
  [
    'see https://jam.invalid/a_b?c=1, or www.jam.invalid',
    'see `https://jam.invalid/a_b?c=1`, or `www.jam.invalid`',
  ],
  ['ada@jam.invalid fixed #12', '`ada@jam.invalid` fixed `#12`'],
  ['@scope/pkg@1.2.3#4 and acpx@0.19.1', '`@scope/pkg@1.2.3#4` and acpx@0.19.1'],
  ['http://a.invalid/`b`|c', '`http://a.invalid/`\\`b\\`\\|c'],
])('in Markdown, %j mentions nobody and links nothing', ([text, markdown]) => {
  expect(escapeMarkdown(text)).toBe(markdown);
});

test('a note or an answer is one cell of a spreadsheet, and no formula', async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      const first = (format) =>
        parseCsv(exportReport(withText(text), format), { columns: true })[0];
      const cell = /^[=@\r]/.test(text) ? `'${text}` : text;
      expect([first('csv').answer, first('readings-csv').note]).toEqual([cell, cell]);
    }),
  );
});

test.for([
  [{ isUsingOverage: true }, 'overage in use'],
  [{ overageStatus: 'allowed' }, 'overage available'],
  [{ status: 'rejected', rateLimitType: 'five_hour' }, 'plan limit reached'],
])('%j on the last request stands beside the pass in every export', ([rate_limit_info, label]) => {
  const last = [sdk({ type: 'rate_limit_event', rate_limit_info }), ...GOOD_TURNS[2]];
  const report = reportOn(runOf(GOOD_TURNS.with(2, last)), [readingAt(0, 12)]);
  expect(exportReport(report, 'md')).toContain(`## ACP Qualify: Passed (live), ${label}\n`);
  for (const format of ['html', 'csv', 'readings-csv', 'junit'])
    expect(exportReport(report, format)).toContain(label);
  expect(report.warnings).toHaveLength(1);
});

test('a bar follows its prompt, with the lost part marked', () => {
  const report = conversationOf([usage(0, 800, 0), usage(100, 700, 200)]);
  const { segments } = requestTable(report, true).rows[1][4];
  expect(segments.map(({ kind, width }) => [kind, Math.round(width)])).toEqual([
    ['read', 20],
    ['lost', 60],
    ['written', 10],
    ['uncached', 10],
  ]);
});
