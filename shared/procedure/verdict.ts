// The status of each case, and from those the verdict of the run.
import type { JudgedRequest } from '../cache/judge.ts';
import { verdictOf, type Fault, type Judgement } from '../messages/fault.ts';
import { formatCount, plural } from '../base/figures.ts';
import type { ReasonCode, Verdict } from '../messages/reasons.ts';
import { Ledger } from '../requests/ledger.ts';
import { RUNTIME_SETUP } from '../requests/setup.ts';
import { runawayFault, turnFault } from '../requests/turn-fault.ts';
import { truncate } from '../base/text.ts';
import { total } from '../trace/tokens.ts';
import { requestsByCase, type CaseRequests } from './case-requests.ts';
import type { CaseId } from './cases.ts';
import { EXPECTATIONS } from './expectations.ts';
import { answerMatches, modelMatches } from './match.ts';

/** What the cases are judged against. */
export interface ProcedureTerms {
  cases: CaseId[];
  options: { model: string; min_reuse: number };
  thread: { kind: 'built_in' | 'own'; expected: string | null };
}

export type JudgedCase = CaseRequests & Judgement<Verdict | 'running' | 'not_run'>;

function endingFault({ connection, turns }: CaseRequests): Fault | null {
  return (
    connection?.fault ??
    turns.flatMap((turn) => runawayFault(turn) ?? turnFault(turn) ?? [])[0] ??
    null
  );
}

function extraRequestFault({ asked, unasked, turns }: CaseRequests): Fault | null {
  const count = asked.length + unasked.length;
  return count > turns.length
    ? {
        code: 'extra_request',
        detail: `Claude Code sent ${plural(count, 'request')} for ${plural(turns.length, 'prompt')}`,
      }
    : null;
}

/** The date is part of the prompt. */
export function isAnotherDay([first]: CaseRequests[], localDate: string | null): boolean {
  return first?.turns[0] !== undefined && first.turns[0].local_date !== localDate;
}

function modelFault({ options }: ProcedureTerms, { asked }: CaseRequests): Fault | null {
  for (const { request } of asked) {
    const { model } = request.usage;
    if (model === null)
      return { code: 'counters_unreported', detail: 'No message named the model that answered' };
    if (!modelMatches(model, options.model, request.setup[RUNTIME_SETUP.model] ?? null))
      return { code: 'wrong_model', detail: `Expected ${options.model}, saw ${model}` };
  }
  return null;
}

function answerFault({ thread }: ProcedureTerms, { id, turns }: CaseRequests): Fault | null {
  const answer = turns.at(-1)?.answer ?? '';
  if (
    id === 'continuation_warmup' ||
    thread.expected === null ||
    answerMatches(answer, thread.expected)
  )
    return null;
  // This detail is exported, and an own thread's text must not be.
  if (thread.kind === 'own') return { code: 'wrong_answer' };
  return {
    code: 'wrong_answer',
    detail: `Expected ${thread.expected}, saw “${truncate(answer, 200)}”`,
  };
}

export function judgeCases(
  terms: ProcedureTerms,
  ledger: Ledger,
): { judged: JudgedRequest[]; cases: JudgedCase[] } {
  const minReuse = terms.options.min_reuse;
  const { judged, cases } = requestsByCase(terms.cases, ledger, minReuse);
  const faultOf = (one: CaseRequests): Fault | null =>
    endingFault(one) ??
    extraRequestFault(one) ??
    (one.turns.some((turn) => isAnotherDay(cases, turn.local_date))
      ? { code: 'date_changed' }
      : null) ??
    modelFault(terms, one) ??
    answerFault(terms, one) ??
    EXPECTATIONS[one.id]({ one, cases, minReuse });

  const judgeCase = (one: CaseRequests): JudgedCase => {
    if (!one.connection) return { ...one, status: 'not_run', fault: null };
    if (!one.connection.ended && !ledger.stop) return { ...one, status: 'running', fault: null };
    const fault = one.connection.ended ? faultOf(one) : ledger.stop;
    return { ...one, status: verdictOf(fault), fault };
  };
  return { judged, cases: cases.map(judgeCase) };
}

/** A run stops at the first case that does not pass, except that repeats and growth go on after a miss. */
export function mayStart(cases: JudgedCase[], next: CaseId): boolean {
  const tolerated: Partial<Record<CaseId, ReasonCode[]>> = {
    reconstructed: ['cache_miss', 'low_reuse'],
    grown: ['history_lost'],
  };
  return cases.every(({ fault }) => !fault || tolerated[next]?.includes(fault.code));
}

export function procedureFault(cases: JudgedCase[], stop: Fault | null): Fault | null {
  const faults = cases.flatMap(({ fault }) => fault ?? []);
  // A miss stands even if a later repeat proves nothing, but not against what stopped the run.
  const fault =
    stop ?? faults.find((one) => ['blocked', 'cancelled'].includes(verdictOf(one))) ?? faults[0];
  if (fault?.code !== 'history_lost') return fault ?? null;
  const grown = cases.filter(({ id }) => id === 'grown');
  const misses = grown.flatMap(({ asked }) => asked.filter(({ outcome }) => outcome === 'miss'));
  const lost = total(misses.map((one) => one.lost)).value;
  return {
    ...fault,
    detail: `${misses.length} of ${plural(grown.length, 'follow-up prompt')} missed the cache, and lost ${formatCount(lost)} cached tokens`,
  };
}
