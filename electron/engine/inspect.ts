import { diffCases, type BlockDiff } from '#shared/run/block-diff.ts';
import { CASES } from '#shared/run/cases.ts';
import type { CaseLog } from '#shared/run/record.ts';
import type { Context } from './context.ts';

/** What is stored of a run and never exported. Each list has one entry a case. */
export interface RunInternals {
  logs: (CaseLog | null)[];
  /** Where the case's prompt first differs from its baseline's. */
  diffs: (BlockDiff | null)[];
}

export function inspectRun({ store }: Context, id: string): RunInternals {
  const run = store.runs.get(id);
  const logs = store.runs.logs(run);
  const diffs = run.cases.map((record, index) => {
    const baseline = run.cases.findIndex((other) => other.id === CASES[record.id].baseline);
    return record.inspection && baseline >= 0 ? diffCases(run, logs, baseline, index) : null;
  });
  return { logs, diffs };
}
