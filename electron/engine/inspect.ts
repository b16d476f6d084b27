import { answerOf } from '#shared/usage/session.ts';
import { diffCases, type CaseInternals } from '#shared/run/block-diff.ts';
import { CASES } from '#shared/run/cases.ts';
import type { Context } from './context.ts';

export function inspectRun({ store }: Context, id: string): CaseInternals[] {
  const run = store.runs.get(id);
  const logs = store.runs.logs(run);
  return run.cases.map((record, index) => {
    const baseline = run.cases.findIndex((other) => other.id === CASES[record.id].baseline);
    return {
      answer: answerOf(record.session),
      log: logs[index] ?? null,
      diff: record.inspection && baseline >= 0 ? diffCases(run, logs, baseline, index) : null,
    };
  });
}
