// An audit beside ccusage, on the same session files.
import { equal } from 'node:assert/strict';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { realAgent } from '#fixtures/operator.ts';
import { DAY } from '#shared/base/time.ts';
import { inTurn, timed, usageOf, type Ratio, type Sample } from './measure.ts';

const REQUESTS_PER_FILE = 200;

/** 500 files come to 490 MB and 100,000 requests. Gives a folder to be Claude Code's own. */
export function sessionFiles(root: string, count: number, days = 6): string {
  for (let file = 0; file < count; file += 1) {
    const folder = join(root, String(count), 'projects', `project-${file % 20}`);
    const session = new SessionFile(Date.now() - (1 + (file % days)) * DAY, { version: '2.1.257' });
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${file}.jsonl`),
      toLines(session.grow(REQUESTS_PER_FILE, 'jam '.repeat(890)).lines),
    );
  }
  return join(root, String(count));
}

export async function* largeAudit(): AsyncGenerator<Ratio> {
  const root = mkdtempSync(join(tmpdir(), 'sessions-'));
  const [many, few] = [sessionFiles(root, 500), sessionFiles(root, 50)];
  let peak = 0;
  const auditing =
    (folder: string, isFirst: boolean): Sample =>
    (operator) => {
      operator.env.CLAUDE_CONFIG_DIR = folder;
      if (isFirst) rmSync(operator.dataDir, { recursive: true, force: true });
      return timed(async () => {
        peak = Math.max(peak, ((await usageOf(operator, ['audit'])).maxRSS * 1024) / 1e6);
      });
    };
  const afterGrowth: Sample = (operator) => {
    const { lines } = new SessionFile(Date.now()).grow(1);
    appendFileSync(join(many, 'projects/project-0/0.jsonl'), toLines(lines));
    return auditing(many, false)(operator);
  };
  const ccusage: Sample = (operator) => {
    operator.env.CLAUDE_CONFIG_DIR = many;
    return timed(async () =>
      equal(
        (await operator.start(realAgent('ccusage'), ['claude', 'daily', '--offline'])).exitCode,
        0,
      ),
    );
  };
  try {
    const [against, unit] = ['ccusage 20.0.24', 'ms'];
    yield {
      work: 'A first audit of 100,000 requests',
      against,
      unit,
      target: 2.5,
      ...(await inTurn(5, auditing(many, true), ccusage)),
    };
    yield {
      work: 'A later audit',
      against,
      unit,
      target: 0.5,
      ...(await inTurn(5, auditing(many, false), ccusage)),
    };
    yield {
      work: 'A later audit, after one file has grown',
      against,
      unit,
      ...(await inTurn(5, afterGrowth, ccusage)),
    };
    yield {
      work: 'A first audit',
      against: 'a tenth of the files',
      unit,
      target: 10,
      ...(await inTurn(3, auditing(many, true), auditing(few, true))),
    };
    yield {
      work: 'Peak memory for any of them',
      against: 'the limit',
      unit: 'MB',
      target: 1,
      ours: peak,
      theirs: 300,
    };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
