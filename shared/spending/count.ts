// How many of a live run's requests are known to have reached the service.
import { unique } from '../base/collections.ts';
import type { Fault } from '../messages/fault.ts';
import { formatCount } from '../base/figures.ts';
import type { Turn } from '../requests/connection.ts';
import type { Ledger } from '../requests/ledger.ts';
import { hasLeft, isMainConversation, type ModelRequest } from '../requests/request.ts';
import { httpStatusOf } from '../requests/turn-fault.ts';

export interface RequestCount {
  sent: number;
  /** They were leaving as Claude Code was ended, or their connection failed. */
  unconfirmed: number;
  /** Among those that were sent. */
  failed: number;
}

/** Of one turn's requests that got no message, those that the service answered with an error. */
function refusedIn(turn: Turn, own: ModelRequest[], resent: Set<unknown>): ModelRequest[] {
  const unanswered = own.filter(({ message }) => message === null);
  const refused = unanswered.filter((request, index) => {
    // Claude Code announces most retries, each with the status that it follows.
    const status = turn.retry_statuses[index];
    return status === undefined ? resent.has(request) : status !== null;
  });
  const hasEndedInRefusal = turn.error && httpStatusOf(turn.error, turn) > 0;
  return hasEndedInRefusal ? [...refused, ...unanswered.slice(-1)] : refused;
}

/** Those that the service answered with an error, or whose answer broke off. */
function failedRequests(requests: ModelRequest[]): Set<ModelRequest> {
  const resent = new Set(requests.map(({ resends }) => resends));
  const failed = requests.filter(
    (request) => resent.has(request) && (request.message !== null || !isMainConversation(request)),
  );
  const turns = Map.groupBy(requests.filter(isMainConversation), ({ origin }) => origin?.turn);
  for (const [turn, own] of turns) if (turn) failed.push(...refusedIn(turn, own, resent));
  return new Set(failed);
}

/** A release without raw messages shows no single answer, but it does show that a turn was completed. */
function isOfWholeTurn({ origin, prompt, purpose }: ModelRequest): boolean {
  return !prompt && purpose === 'prompt' && origin?.turn.stop_reason === 'end_turn';
}

/** Only answers are logged, so an error to a title or a permission check has to be inferred. */
function arrivalsOf(own: ModelRequest[], failed: Set<ModelRequest>, isStopped: boolean): number {
  const isConfirmed = (request: ModelRequest): boolean =>
    request.message !== null || failed.has(request) || isOfWholeTurn(request);
  const lastConfirmed = own.findLastIndex(isConfirmed);
  const arrived = own.filter((request, index) => {
    if (isConfirmed(request)) return true;
    if (isMainConversation(request)) return false;
    // Permission checks leave one after another, so a later request shows that this one was answered.
    if (!request.prompt) return !isStopped || index < own.length - 1;
    return index < lastConfirmed;
  });
  return arrived.length;
}

export function countRequests(ledger: Ledger): RequestCount {
  const { stop } = ledger;
  const requests = ledger.requests.filter(hasLeft);
  const failed = failedRequests(requests);
  let sent = 0;
  for (const own of Map.groupBy(requests, ({ connection }) => connection).values())
    sent += arrivalsOf(own, failed, stop !== null);
  return { sent, unconfirmed: requests.length - sent, failed: failed.size };
}

function errorStatusesIn({ sessions }: Ledger): number[] {
  const statuses = sessions
    .flatMap(({ turns }) => turns)
    .flatMap((turn) => [...turn.retry_statuses, turn.error && httpStatusOf(turn.error, turn)]);
  return unique(statuses.map(Number).filter((status) => status > 0));
}

/** Where errors took half of the limit or more, a higher limit would only buy more errors. */
export function withServiceErrors(fault: Fault, ledger: Ledger): Fault {
  if (fault.code !== 'request_limit') return fault;
  const { sent, failed } = countRequests(ledger);
  if (failed === 0) return fault;
  const statuses = errorStatusesIn(ledger).join(', ');
  const errors = statuses ? `errors (HTTP ${statuses})` : 'errors';
  const detail = `The API’s ${errors} used up ${formatCount(failed)} of those requests`;
  return { code: fault.code, detail, ...(2 * failed >= sent && { advice: 'wait_for_service' }) };
}
