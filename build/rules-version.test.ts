// Stored requests are judged again, and session files read again, when this version changes.
// "npm test -- --update" writes it, so that no change to the rules can leave it as it was.
import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digest } from '#engine/base/digest.ts';
import { PRICE_TABLE } from '#shared/base/price-table.ts';

const RULES = [
  'shared/{trace,requests,cache}/*.ts',
  'shared/base/{defaults,limits,models,prices,scrub}.ts',
  'shared/thread/{thread,transcript}.ts',
  'shared/procedure/case-requests.ts',
  'shared/audit/rows.ts',
  'electron/engine/store/requests.ts',
  'electron/engine/trace/{quotations,redactor,tap}.ts',
  'electron/engine/session-files/{entries,facts,format,judge-files,link,read-file,reader}.ts',
  'electron/engine/session-files/logs/*.ts',
];

test('the version of the rules is that of their source', async () => {
  const paths = globSync(RULES).filter((path) => !/(?:\.test|rules-version)\.ts$/.test(path));
  const sources = paths.toSorted().map((path) => readFileSync(path, 'utf8'));
  await expect(
    `/** A digest of the code that reads and judges requests. \`npm test -- --update\` writes it. */
export const RULES_VERSION = '${digest([sources, PRICE_TABLE]).slice(0, 8)}';
`,
  ).toMatchFileSnapshot('../shared/cache/rules-version.ts');
});
