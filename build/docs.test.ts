// The pages that are made from the code. "npm test -- --update" writes them again.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { PINNED } from '#shared/base/pin.ts';
import { REASONS, VERDICTS } from '#shared/messages/reasons.ts';
import { markdownTable } from '#shared/document/markdown.ts';
import { reportSchema } from '#shared/report/schema.ts';
import { toJson } from '#shared/base/text.ts';
import { parseThread } from '#shared/thread/thread-file.ts';

test('the published JSON Schema is the report’s', async () => {
  // As input, it allows other fields, which later releases may add.
  const schema = z.toJSONSchema(reportSchema, { io: 'input' });
  await expect(toJson(schema)).toMatchFileSnapshot('../docs/report.schema.json');
});

test('every reason code is listed with its fix', async () => {
  const rows = VERDICTS.flatMap((wanted) =>
    Object.entries(REASONS)
      .filter(([, { verdict }]) => verdict === wanted)
      .map(([code, { summary, fix, command }]) => {
        const remedy = [fix.terminal ?? fix, command && `\`${command()}\``].join(' ').trim();
        return `| \`${code}\` | ${wanted} | ${summary.call?.(null, PINNED) ?? summary} | ${remedy} |`;
      }),
  );
  const head = markdownTable({
    head: ['Code', 'Verdict', 'Meaning', 'Fix'],
    rows: [],
    firstFigure: 4,
  });
  const page = [
    '# Reason codes',
    'A run, case or probe that does not pass has one of these in `reason.code`. Codes are stable; the wording of messages is not. A command is shown here for an adapter on PATH; the console builds it from the one in use. This page is made from `shared/messages/reasons.ts`.',
    [head, ...rows].join('\n'),
  ].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot('../docs/reasons.md');
});

test('the documented thread file is a valid one', () => {
  const [, example] = /## Thread[^]*?```json\n([^]*?)```/.exec(
    readFileSync('docs/formats.md', 'utf8'),
  );
  expect(parseThread(example).history).toHaveLength(2);
});
