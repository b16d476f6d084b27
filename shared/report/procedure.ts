// The procedure's part of a report.
import { findingsOf } from '../cache/findings.ts';
import { reuseOf, reuseSummary } from '../cache/judge.ts';
import { tierOf } from '../cache/rules.ts';
import { explain } from '../messages/fault.ts';
import { promptOf, tokensOf } from '../procedure/case-requests.ts';
import { CASES, plannedRequests } from '../procedure/cases.ts';
import { expectsHit } from '../procedure/expectations.ts';
import { judgeCases, procedureFault, type JudgedCase } from '../procedure/verdict.ts';
import { answerOf, newSession } from '../requests/connection.ts';
import { Ledger } from '../requests/ledger.ts';
import type { ProcedureRecord } from '../run/record.ts';
import { blocksIn, firstDifference, type Prompt } from '../trace/prompt.ts';
import { byCounter, difference, promptTotal, total } from '../trace/tokens.ts';
import type { Assessment } from './assessment.ts';
import { audienceOf } from './audience.ts';
import { procedureWarnings } from './procedure-warnings.ts';
import type { CaseReport, Report } from './schema.ts';

function blockReports(prompt: Prompt): NonNullable<CaseReport['prompt']>['blocks'] {
  return blocksIn(prompt).map(({ role, characters, tokens }, index) => ({
    role,
    characters,
    tokens,
    marked: prompt.marks.includes(index),
    fate:
      index <= prompt.read_through
        ? 'read'
        : index <= prompt.cached_through
          ? 'written'
          : 'uncached',
  }));
}

function promptReport(
  cases: JudgedCase[],
  position: number,
  { others }: Ledger,
): CaseReport['prompt'] {
  const one = cases[position];
  const prompt = promptOf(one);
  if (!one?.connection?.ended || !prompt) return null;
  const baseline = cases.find(({ id }) => id === CASES[one.id].baseline);
  const earlier = promptOf(baseline);
  return {
    blocks: blockReports(prompt),
    baseline: baseline?.id ?? null,
    first_difference: earlier ? firstDifference(blocksIn(earlier), blocksIn(prompt)) : null,
    extra_requests: [
      ...one.unasked.map(() => ({ kind: 'model' as const, target: 'POST /v1/messages' })),
      ...others.filter(({ connection }) => connection === position),
    ],
  };
}

function usageReport({ connection, asked }: JudgedCase): CaseReport['usage'] {
  if (!connection) return null;
  const [{ id, totals } = newSession()] = connection.sessions;
  const answered = asked.flatMap(({ request: { message, usage } }) =>
    message ? [[message, usage] as const] : [],
  );
  return { native_session_id: id, requests: Object.fromEntries(answered), runtime: totals };
}

function caseReports(record: ProcedureRecord, cases: JudgedCase[], ledger: Ledger): CaseReport[] {
  return cases.map((one, position) => {
    const { id, status, fault, asked, connection } = one;
    const usages = asked.map(({ request }) => request.usage);
    return {
      id,
      cache_policy: CASES[id].policy,
      status,
      reason: fault && explain(fault, record.adapter, record.pin),
      usage: usageReport(one),
      totals: byCounter((counter) => total(usages.map((usage) => usage[counter]))),
      tier: tierOf(usages),
      reuse: id === 'reconstructed' && asked[0] ? reuseOf(asked[0]) : null,
      answer: record.thread.kind === 'own' ? null : answerOf(connection?.sessions[0]),
      prompt: promptReport(cases, position, ledger),
    };
  });
}

function continuationOf(cases: JudgedCase[]): Report['continuation'] {
  const arm = cases.find(({ id }) => id === 'reconstructed_continuation');
  if (!arm) return null;
  // Arms that did not pass were not held equal, so their difference would measure nothing.
  const native = tokensOf(
    cases.find(({ id }) => id === 'native_continuation' && arm.status === 'passed'),
  );
  const rebuilt = tokensOf(arm);
  return {
    extra_written_tokens: difference(
      rebuilt.cache_creation_input_tokens,
      native.cache_creation_input_tokens,
    ),
    lost_read_tokens: difference(native.cache_read_input_tokens, rebuilt.cache_read_input_tokens),
    runtime_context_tokens: difference(promptTotal(native), promptTotal(rebuilt)),
  };
}

function notProven({ options, thread }: ProcedureRecord): string[] {
  return [
    options.mode !== 'live' &&
      'That the real API offers this model, or caches these requests. Only a live run shows that.',
    !options.continuation && 'That rebuilding a session is as cheap as resuming Claude Code’s own.',
    !thread.tools && 'That caching still works with tool definitions or large tool results.',
    'That your own client hits the cache. It may rebuild sessions differently, or use other options.',
    'How much of your plan’s allowance a token uses. Cached tokens also still fill the context window.',
  ].flatMap((line) => line || []);
}

export function assessProcedure(record: ProcedureRecord, ledger: Ledger): Assessment {
  const { judged, cases } = judgeCases(record, ledger);
  const hitting = cases.filter(expectsHit);
  return {
    fault: procedureFault(cases, ledger.stop),
    judged,
    // That one case is sent uncached is what it is for.
    findings: findingsOf(judged, audienceOf(record, ledger)).filter(
      ({ kind, cause }) => kind !== 'uncached' || cause !== 'caching_off',
    ),
    warnings: procedureWarnings(record, cases, ledger),
    fields: {
      model: record.options.model,
      recorded_from: record.recorded_from,
      thread: record.thread,
      session_options: record.session_options,
      requests: { planned: plannedRequests(record.options), begun: judged.length },
      cases: caseReports(record, cases, ledger),
      reuse: {
        lowest: reuseSummary(hitting.flatMap(({ asked }) => asked)).lowest,
        passed: hitting.filter(({ status }) => status === 'passed').length,
        of: hitting.length,
      },
      continuation: continuationOf(cases),
      stress: null,
      not_tried: [],
      not_proven: notProven(record),
    },
  };
}
