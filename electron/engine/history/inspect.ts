// What the store keeps of a run and no export holds.
import { diffOf, type BlockDiff } from '#shared/cache/block-diff.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import type { DiffBlock } from '#shared/document/blocks.ts';
import type { PrivateParts } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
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

/** One for each cause of its miss. */
function diffsFor(judged: JudgedRequest | undefined): (BlockDiff | null)[] {
  return (judged?.differences ?? []).map(({ divergence }) =>
    divergence ? diffOf(divergence) : null,
  );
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
      diff: diffsFor(one.asked.at(-1))[0] ?? null,
    };
  });
}

export function judgedRequestsOf({ store }: Context, id: string): JudgedRequest[] {
  const record = store.runs.get(id);
  return assess(record, Ledger.of(store.runs.trace(record.id))).judged;
}

/** Where a request differs from the one that it continues, in the order of its report's differences. */
export function inspectRequest(context: Context, id: string, index: number): (BlockDiff | null)[] {
  return diffsFor(judgedRequestsOf(context, id)[index]);
}

/** For each finding, where the prompts differ in its first request. */
export function diffsOfFindings(context: Context, report: Report): (DiffBlock | null)[] {
  const { kind, findings, model_requests } = report;
  // An import has no prompts to compare, and a run that was not stored has no trace.
  if (kind === 'import' || !wasStored(report) || !findings.some((one) => one.kind === 'miss'))
    return [];
  const judged = judgedRequestsOf(context, report.id);
  return findings.map(({ requests: [number = 0], message }) => {
    const request = model_requests[number - 1];
    const at = request?.differences.findIndex(({ cause }) => cause.message === message) ?? -1;
    const diff = diffsFor(judged[number - 1])[at];
    if (!diff) return null;
    return {
      kind: 'diff',
      diff,
      from: `request ${Number(request?.continues) + 1}`,
      to: `request ${number}`,
    };
  });
}

/** What the store keeps of a run, and its report does not. */
export function privateParts(context: Context, report: Report): PrivateParts {
  const diffs = diffsOfFindings(context, report);
  const position = report.cases.findIndex(({ reason }) => reason?.code === 'wrong_answer');
  // For the built-in thread, the reason already quotes the answer.
  if (position < 0 || report.thread?.kind !== 'own' || !wasStored(report)) return { diffs };
  return { diffs, wrongAnswer: inspectRun(context, report.id)[position]?.answer ?? '' };
}
