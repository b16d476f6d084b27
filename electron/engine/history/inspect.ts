// What the store keeps of a run and no export holds.
import { diffOf, type BlockDiff } from '#shared/cache/block-diff.ts';
import { divergenceOf } from '#shared/cache/divergence.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import type { Internals } from '#shared/fronts/ipc.ts';
import { promptOf } from '#shared/procedure/case-requests.ts';
import { caseName } from '#shared/procedure/cases.ts';
import { judgeCases } from '#shared/procedure/verdict.ts';
import { assess } from '#shared/report/build.ts';
import { answerOf } from '#shared/requests/connection.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { blocksIn } from '#shared/trace/prompt.ts';
import { protocolLogs } from '#shared/trace/protocol-log.ts';
import type { Context } from '../context/context.ts';

function diffFor(judged: JudgedRequest | undefined): BlockDiff | null {
  const divergence = judged?.outcome === 'miss' && divergenceOf(judged.request, judged.previous);
  return divergence ? diffOf(divergence) : null;
}

/** One for each case, or for each connection of a run that has none. */
export function inspectRun({ store }: Context, id: string): Internals[] {
  const record = store.runs.get(id);
  const trace = store.runs.trace(record.id);
  const logs = protocolLogs(trace);
  if (record.kind !== 'procedure')
    return logs.map((log, index) => ({
      name: `connection ${index + 1}`,
      answer: null,
      log,
      diff: null,
    }));
  const { cases } = judgeCases(record, Ledger.of(trace));
  return cases.map((one, index) => {
    const [log, prompt] = [one.connection && logs[index], promptOf(one)];
    const block_texts = prompt ? blocksIn(prompt).map(({ text = '' }) => text) : [];
    return {
      name: caseName(cases, index),
      answer: answerOf(one.connection?.sessions[0]),
      log: log ? { ...log, block_texts } : null,
      diff: diffFor(one.asked.at(-1)),
    };
  });
}

/** Where each of these requests first differs from the one that it continues. */
export function inspectRequests(
  { store }: Context,
  id: string,
  indexes: number[],
): (BlockDiff | null)[] {
  const record = store.runs.get(id);
  const { judged } = assess(record, Ledger.of(store.runs.trace(record.id)));
  return indexes.map((index) => diffFor(judged[index]));
}
