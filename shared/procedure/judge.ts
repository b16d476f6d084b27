import { REMINDER } from '../cache/prompt.ts';
import { isEnoughReuse } from '../cache/reuse.ts';
import { verdictOf, type Fault, type Judgement } from '../fault.ts';
import { formatCount, formatShare, plural } from '../figures.ts';
import type { Verdict } from '../reasons.ts';
import { truncate } from '../text.ts';
import { allRequests, tokensOf, type Connection, type Session } from '../trace/session.ts';
import { COUNTER_LABELS, type Counter, type Tokens } from '../trace/tokens.ts';
import { runawayFault, turnFault } from '../trace/turn-fault.ts';
import type { CaseId } from './cases.ts';
import { answerMatches, modelMatches } from './match.ts';
import { cachedByInitial, cameTooLate, isAnotherDay, reuseOf } from './measures.ts';
import { sessionOf, type Case, type Inspection, type ProcedureRun } from './run.ts';

const WRITTEN = 'cache_creation_input_tokens';
const READ = 'cache_read_input_tokens';

function unreported(tokens: Tokens, ...needed: Counter[]): Fault | null {
  const missing = needed.filter((counter) => tokens[counter] === null);
  const names = missing.map((counter) => COUNTER_LABELS[counter].toLowerCase());
  return missing.length > 0
    ? { code: 'counters_unreported', detail: `Missing: tokens ${names.join(' and ')}` }
    : null;
}

function mustWrite(tokens: Tokens): Fault | null {
  if (tokens[WRITTEN] === 0)
    return { code: 'no_cache_write', detail: 'Expected more than 0 tokens written, saw 0' };
  return unreported(tokens, WRITTEN);
}

function mustReuse(tokens: Tokens, run: ProcedureRun, { session }: Case): Fault | null {
  const reuse = reuseOf(run, session);
  if (reuse === null) return unreported(tokens, READ) ?? { code: 'counters_unreported' };
  if (isEnoughReuse(reuse, run.options.min_reuse)) return null;
  const wanted =
    run.options.min_reuse > 0 ? `at least ${formatShare(run.options.min_reuse)}` : 'some';
  return {
    code: reuse === 0 ? 'cache_miss' : 'low_reuse',
    detail: `Expected ${wanted} of ${formatCount(cachedByInitial(run))} cached tokens, saw ${formatCount(tokens[READ])} (${formatShare(reuse)})`,
  };
}

function mustNotCache(tokens: Tokens): Fault | null {
  if (!tokens[WRITTEN] && !tokens[READ]) return unreported(tokens, WRITTEN, READ);
  return {
    code: 'cache_not_off',
    detail: `Expected 0 written and 0 read, saw ${formatCount(tokens[WRITTEN])} and ${formatCount(tokens[READ])}`,
  };
}

/** Without what the runtime adds, and without the last prompt, which is each arm's own. */
function conversationIn({ blocks }: Inspection): string {
  const said = blocks.filter(
    ({ role, text }) => role === 'assistant' || (role === 'user' && !text?.startsWith(REMINDER)),
  );
  return said
    .slice(0, said.findLastIndex(({ role }) => role === 'assistant') + 1)
    .map(({ digest }) => digest)
    .join();
}

/** The arms of the continuation are measurements: any figure passes, if it can be trusted. */
function mustMeasure(
  tokens: Tokens,
  run: ProcedureRun,
  { session, inspection }: Case,
): Fault | null {
  if (cameTooLate(sessionOf(run, 'continuation_warmup'), session)) return { code: 'cache_expired' };
  const native = run.cases.find(({ id }) => id === 'native_continuation')?.inspection;
  if (native && inspection && conversationIn(native) !== conversationIn(inspection))
    return { code: 'arms_differ' };
  return unreported(tokens, WRITTEN, READ);
}

/** By the same rule as a watched request. */
function mustKeepHistory(tokens: Tokens, _: ProcedureRun, { judged }: Case): Fault | null {
  if (!judged || judged.outcome === 'unjudged')
    return unreported(tokens, READ) ?? { code: 'counters_unreported' };
  if (judged.outcome === 'excused') return { code: 'cache_expired' };
  if (judged.outcome === 'hit') return null;
  return {
    code: 'history_lost',
    detail: `One query paid again for ${formatCount(judged.lost)} of ${formatCount(judged.reusable)} cached tokens`,
  };
}

const CACHE_CHECKS: Record<CaseId, (tokens: Tokens, run: ProcedureRun, one: Case) => Fault | null> =
  {
    initial: mustWrite,
    reconstructed: mustReuse,
    off: mustNotCache,
    continuation_warmup: mustWrite,
    native_continuation: mustMeasure,
    reconstructed_continuation: mustMeasure,
    grown: mustKeepHistory,
  };

function endingFault(connection: Connection, session: Session): Fault | null {
  const faults = session.turns.flatMap(
    (turn) => runawayFault(session, turn) ?? turnFault(turn) ?? [],
  );
  return connection.fault ?? faults[0] ?? null;
}

function unseenRequestFault({ inspection }: Case): Fault | null {
  const unseen = inspection?.extra_requests.filter(({ kind }) => kind === 'model') ?? [];
  if (unseen.length === 0) return null;
  return {
    code: 'extra_request',
    detail: `The simulator saw ${plural(unseen.length, 'model request')} that nobody asked for`,
  };
}

function dateFault(run: ProcedureRun, session: Session): Fault | null {
  return session.turns.some((turn) => isAnotherDay(run, turn.local_date))
    ? { code: 'date_changed' }
    : null;
}

function modelFault({ options }: ProcedureRun, session: Session): Fault | null {
  for (const { model } of allRequests(session)) {
    if (model === null)
      return { code: 'counters_unreported', detail: 'No message named the model that answered' };
    if (!modelMatches(model, options.model, session.resolved_model)) {
      return { code: 'wrong_model', detail: `Expected ${options.model}, saw ${model}` };
    }
  }
  return null;
}

function answerFault({ thread }: ProcedureRun, id: CaseId, session: Session): Fault | null {
  const answer = session.turns.at(-1)?.answer ?? '';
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

export function judgeCase(
  run: ProcedureRun,
  record: Case,
): Judgement<Verdict | 'running' | 'not_run'> {
  const { id, connection, session } = record;
  if (!connection) return { status: 'not_run', fault: null };
  if (!connection.ended && !run.stop) return { status: 'running', fault: null };
  const fault = connection.ended
    ? (endingFault(connection, session) ??
      unseenRequestFault(record) ??
      dateFault(run, session) ??
      modelFault(run, session) ??
      answerFault(run, id, session) ??
      CACHE_CHECKS[id](tokensOf(session), run, record))
    : run.stop;
  return { status: verdictOf(fault), fault };
}

export function isMiss(fault: Fault | null): boolean {
  return fault?.code === 'cache_miss' || fault?.code === 'low_reuse';
}

function caseFaults(run: ProcedureRun): Fault[] {
  return run.cases.flatMap((record) => judgeCase(run, record).fault ?? []);
}

/** A run stops at the first case that does not pass, except that repeats and growth go on after a miss. */
export function mayStart(run: ProcedureRun, next: CaseId): boolean {
  return caseFaults(run).every((fault) =>
    next === 'grown' ? fault.code === 'history_lost' : next === 'reconstructed' && isMiss(fault),
  );
}

export function judgeRun(run: ProcedureRun): Judgement<Verdict | 'running'> {
  if (run.ended_at === null) return { status: 'running', fault: null };
  const faults = caseFaults(run);
  // A miss stands even if a later repeat proves nothing, but not against what stopped the run.
  const stopped = faults.find((fault) => ['blocked', 'cancelled'].includes(verdictOf(fault)));
  const fault = run.stop ?? stopped ?? faults[0] ?? null;
  return { status: verdictOf(fault), fault };
}
