import { CLAUDE_DESCRIPTOR } from '../agents/descriptor.ts';
import { changesOf } from '../plan-usage/change.ts';
import { isOperators } from '../plan-usage/describe.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import { explain } from '../reasons.ts';
import { CASES, plannedRequests } from '../run/cases.ts';
import { causesOf, firstDifference } from '../run/diagnosis.ts';
import { judgeCase, judgeRun } from '../run/judge.ts';
import { reuseOf, tierOf } from '../run/measures.ts';
import { EVIDENCE } from '../run/modes.ts';
import { isPinned } from '../run/pin.ts';
import { sessionOf, startedSessions, type CaseRecord, type Run } from '../run/record.ts';
import { warningsOf } from '../run/warnings.ts';
import { allRequests, answerOf, tokensOf } from '../usage/session.ts';
import { byCounter, difference, promptTotal, total } from '../usage/tokens.ts';
import { reportSchema, type CaseReport, type Report } from './schema.ts';

function promptOf(run: Run, { id, inspection }: CaseRecord): CaseReport['prompt'] {
  if (!inspection) return null;
  const baseline = run.cases.find((other) => other.id === CASES[id].baseline);
  return {
    ...inspection,
    baseline: baseline?.id ?? null,
    first_difference: baseline?.inspection
      ? firstDifference(baseline.inspection.blocks, inspection.blocks)
      : null,
  };
}

function caseReport(run: Run, record: CaseRecord): CaseReport {
  const { id, session } = record;
  const { status, fault } = judgeCase(run, record);
  const requests = allRequests(session);
  return {
    id,
    cache_policy: CASES[id].policy,
    status,
    reason: fault && explain(fault, run.adapter),
    usage: session?.usage ?? null,
    totals: byCounter((counter) => total(requests.map((request) => request[counter]))),
    tier: tierOf(session),
    reuse: id === 'reconstructed' ? reuseOf(run, session) : null,
    answer: run.thread.kind === 'own' ? null : answerOf(session),
    prompt: promptOf(run, record),
  };
}

function reuseSummary(cases: CaseReport[]): Report['reuse'] {
  const repeats = cases.filter(({ id }) => id === 'reconstructed');
  const shares = repeats.flatMap(({ reuse }) => reuse ?? []);
  return {
    lowest: shares.length > 0 ? Math.min(...shares) : null,
    passed: repeats.filter(({ status }) => status === 'passed').length,
    of: repeats.length,
  };
}

function continuationOf(run: Run, cases: CaseReport[]): Report['continuation'] {
  if (!run.options.continuation) return null;
  // Arms that did not pass were not held equal, so their difference would measure nothing.
  const measured = cases.at(-1)?.status === 'passed';
  const native = tokensOf(measured ? sessionOf(run, 'native_continuation') : null);
  const rebuilt = tokensOf(sessionOf(run, 'reconstructed_continuation'));
  return {
    extra_written_tokens: difference(
      rebuilt.cache_creation_input_tokens,
      native.cache_creation_input_tokens,
    ),
    lost_read_tokens: difference(native.cache_read_input_tokens, rebuilt.cache_read_input_tokens),
    runtime_context_tokens: difference(promptTotal(native), promptTotal(rebuilt)),
  };
}

function notProven({ options }: Run): string[] {
  return [
    options.mode !== 'live' &&
      'That the real service has this model, or caches these requests: only a live run shows that.',
    !options.continuation && 'That reconstruction is as cheap as continuing a native session.',
    'Anything about tool inventories or the size of tool results.',
    'That your own client hits the cache: its reconstruction and options may differ from those listed here.',
    'What a token costs in plan allowance. Cache hits also still fill the context window.',
  ].flatMap((line) => line || []);
}

export function buildReport(
  run: Run,
  readings: StoredReading[],
  others: StoredReading[] = [],
): Report {
  const { status, fault } = judgeRun(run);
  const cases = run.cases.map((record) => caseReport(run, record));
  const report: Report = {
    ...run,
    format: 1,
    mode: run.options.mode,
    evidence: EVIDENCE[run.options.mode],
    verdict: status,
    reason: fault && explain(fault, run.adapter),
    model: run.options.model,
    runtime: { ...run.runtime, pinned: isPinned(run.runtime) },
    descriptor: CLAUDE_DESCRIPTOR,
    requests: {
      planned: plannedRequests(run.options),
      begun: startedSessions(run).flatMap(allRequests).length,
    },
    cases,
    reuse: reuseSummary(cases),
    continuation: continuationOf(run, cases),
    causes: causesOf(run),
    warnings: warningsOf(run, readings),
    plan_usage: {
      skipped: !readings.some(({ source, phase }) => isOperators(source) && phase === 'before'),
      account_idle: run.account_idle,
      readings,
      changes: changesOf(run, readings, others),
    },
    not_proven: notProven(run),
  };
  return reportSchema.parse(report);
}
