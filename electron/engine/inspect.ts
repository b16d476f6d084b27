// What the store keeps of a run and no export holds.
import { diffPrompts, type BlockDiff } from '#shared/cache/block-diff.ts';
import { divergenceOf } from '#shared/cache/explain.ts';
import type { Block } from '#shared/cache/prompt.ts';
import type { Internals } from '#shared/ipc.ts';
import { CASES, caseName } from '#shared/procedure/cases.ts';
import { procedureRun, type Case } from '#shared/procedure/run.ts';
import { findingsOf } from '#shared/report/build.ts';
import { Ledger } from '#shared/trace/ledger.ts';
import { protocolLogs } from '#shared/trace/protocol-log.ts';
import { answerOf } from '#shared/trace/session.ts';
import type { Context } from './context.ts';

function shownBlocks({ inspection, connection }: Case): Pick<Block, 'role' | 'digest' | 'text'>[] {
  const texts = connection?.migrated?.log?.block_texts;
  return (
    inspection?.blocks.map((block, index) => ({
      ...block,
      text: block.text ?? texts?.[index] ?? '',
    })) ?? []
  );
}

/** One for each case, or for each connection of a run that has none. */
export function inspectRun({ store }: Context, id: string): Internals[] {
  const record = store.runs.get(id);
  const trace = store.runs.trace(record.id);
  const logs = protocolLogs(trace);
  if (record.kind !== 'procedure') {
    return logs.map((log, index) => ({
      name: `connection ${index + 1}`,
      answer: null,
      log,
      diff: null,
    }));
  }
  const { cases } = procedureRun(record, Ledger.of(trace));
  return cases.map((one, index) => {
    const baseline = cases.find((other) => other.id === CASES[one.id].baseline);
    const [log, blocks] = [logs[index], shownBlocks(one)];
    return {
      name: caseName(cases, index),
      answer: answerOf(one.session),
      log: log ? { ...log, block_texts: blocks.map(({ text }) => text) } : null,
      diff: one.inspection && baseline ? diffPrompts(shownBlocks(baseline), blocks) : null,
    };
  });
}

/** Where each of these requests first differs from the one that it continues, in a rehearsal. */
export function inspectRequests(
  { store }: Context,
  id: string,
  indexes: number[],
): (BlockDiff | null)[] {
  const record = store.runs.get(id);
  const { judged } = findingsOf(record, Ledger.of(store.runs.trace(record.id)));
  return indexes.map((index) => {
    const { request, previous } = judged[index] ?? {};
    const divergence = request && previous && divergenceOf(request, previous);
    return divergence ? diffPrompts(divergence.before, divergence.after) : null;
  });
}
