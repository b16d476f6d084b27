// Why a rebuilt conversation missed, as far as the evidence goes.
import type { JudgedRequest } from '../cache/reuse.ts';
import { causesIn } from '../run/conversation.ts';
import type { Notice } from '../schemas.ts';
import { isMiss, judgeCase } from './judge.ts';
import { cameTooLate } from './measures.ts';
import { sessionOf, type ProcedureRun } from './run.ts';
import { unequalTotals } from './warnings.ts';

/** Names only what the run's own counters and clocks support. */
export function causesOf(run: ProcedureRun): Notice[] {
  const judged = run.cases.map((record) => ({ ...record, ...judgeCase(run, record) }));
  const misses = judged.filter(({ fault }) => isMiss(fault));
  const codes = judged.map(({ fault }) => fault?.code).concat(run.stop?.code);
  const initial = sessionOf(run, 'initial');

  const failed = judged.filter(({ status }) => status === 'failed').map((one) => one.judged);
  const isExplained = (one: JudgedRequest): boolean =>
    failed.includes(one) && one.cause?.code !== 'unknown';

  const causes = [
    misses.length > 0 && unequalTotals(run),
    misses.some(({ session }) => cameTooLate(initial, session)) && {
      code: 'past_cache_lifetime',
      message: 'More time passed between the cases than the cache entry lives.',
    },
    codes.includes('date_changed') && {
      code: 'date_changed',
      message: 'The local date, which is part of the prompt, changed.',
    },
    codes.includes('wrong_model') && {
      code: 'another_model',
      message: 'Another model answered, and each model has its own cache.',
    },
  ];
  // Where the rule for each request knows why, it says so as it does for a watch.
  const explained = run.judged.map((one) => ({
    ...one,
    cause: one.outcome === 'miss' && isExplained(one) ? one.cause : null,
  }));
  return [...causes.flatMap((cause) => cause || []), ...causesIn(explained)];
}
