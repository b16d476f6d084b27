// The verdict on someone else's conversation, watched or imported.
import { predecessorsOf } from '../cache/continuation.ts';
import { findingsOf, type Finding } from '../cache/findings.ts';
import { stressOf } from '../cache/stress.ts';
import { followsRestart, judgeRequests, reuseSummary, type JudgedRequest } from '../cache/judge.ts';
import { unique } from '../base/collections.ts';
import { truncate } from '../base/text.ts';
import { verdictOf, whatHappened, type Fault } from '../messages/fault.ts';
import { Ledger } from '../requests/ledger.ts';
import { isMainConversation, isJudgeable } from '../requests/request.ts';
import { errorFault } from '../requests/turn-fault.ts';
import type { ConversationRecord, ProbeRecord } from '../run/record.ts';
import type { PossibleWarning } from '../messages/warnings.ts';
import type { TurnError } from '../requests/connection.ts';
import type { Assessment } from './assessment.ts';
import { audienceOf } from './audience.ts';
import { describeRequests } from './describe-findings.ts';

const WRONG_SETUP = ['relay_unused', 'tool_not_offered'];
const LISTED_ERRORS = 3;
const ERROR_CHARACTERS = 300;
const PATH = /(?<![\w/])(?:~|[A-Z]:|\/[^\s/"']+)[\\/][^\s"']*/g;

function whyUnjudged(judged: JudgedRequest[], ledger: Ledger): Fault {
  const failed = ledger.sessions.flatMap(({ turns }) => turns).findLast(({ error }) => error);
  if (failed?.error) return { code: errorFault(failed.error, failed).code };
  const own = judged.filter(({ request }) => isJudgeable(request));
  const reasons: [boolean, string][] = [
    [own.length === 0, 'No request to Claude was seen'],
    [
      own.every(({ request }) => request.is_turn_total),
      'Only totals for whole turns were reported, without raw SDK messages',
    ],
    [
      own.some(({ outcome }) => outcome === 'excused'),
      'Every follow-up request came after the cache had expired, or had caching off',
    ],
    [own.every(({ previous }) => !previous), 'No request continued an earlier one'],
    [
      own.every(
        ({ request: { usage } }) =>
          usage.cache_creation_input_tokens === 0 && usage.cache_read_input_tokens === 0,
      ),
      'Nothing was cached: caching is off, or the prompts are under the model’s minimum',
    ],
  ];
  return {
    code: 'nothing_judged',
    detail: reasons.find(([applies]) => applies)?.[1] ?? 'A cache token count was not reported',
  };
}

function verdictFault(judged: JudgedRequest[], findings: Finding[], ledger: Ledger): Fault | null {
  const { stop, connections } = ledger;
  // A miss on another runtime, or in another scenario, than the one asked for would mislead.
  if (
    stop &&
    (WRONG_SETUP.includes(stop.code) || ['cancelled', 'interrupted'].includes(verdictOf(stop)))
  )
    return stop;
  // A miss is evidence, whatever went wrong after it.
  const failing = findings.filter(({ fails }) => fails);
  if (failing.length > 0)
    return {
      code: failing.some(({ kind }) => kind === 'miss') ? 'requests_missed' : 'history_uncached',
    };
  const untraced = judged.flatMap(({ request, unjudgedBecause }, index) =>
    unjudgedBecause === 'untraced' && isMainConversation(request) ? index + 1 : [],
  );
  return (
    stop ??
    connections.find(({ fault }) => fault)?.fault ??
    (untraced.length > 0
      ? { code: 'continuation_unknown', detail: describeRequests(untraced) }
      : null) ??
    (judged.some(({ outcome }) => outcome === 'hit') ? null : whyUnjudged(judged, ledger))
  );
}

/** The agent's own words are scrubbed already, but can still quote the client's paths. */
function shortened({ message }: TurnError): string {
  return truncate(message.replace(PATH, '[path]'), ERROR_CHARACTERS);
}

function conversationWarnings(fault: Fault | null, ledger: Ledger): PossibleWarning[] {
  const { stop } = ledger;
  const turns = ledger.sessions.flatMap((session) => session.turns);
  const failures = turns.map(({ error }) => error).filter((error) => error !== null);
  const statuses = unique(turns.flatMap(({ retry_statuses }) => retry_statuses));
  const retried = statuses.filter((status) => typeof status === 'number');
  const errors = unique(failures.map(shortened)).slice(0, LISTED_ERRORS);
  return [
    stop && stop !== fault && { code: stop.code, message: whatHappened(stop) },
    retried.length > 0 && { code: 'requests_retried', statuses: retried },
    failures.length > 0 && { code: 'turns_failed', count: failures.length, errors },
  ];
}

function notProvenBy(
  { kind, options: { mode } }: ConversationRecord | ProbeRecord,
  ledger: Ledger,
): string[] {
  return [
    mode === 'rehearsal' &&
      'That the real API caches these requests, or that your account has the same defaults. Only a live watch shows that.',
    mode === 'imported' &&
      'That these token counts came from the real API, or that the files are complete.',
    !ledger.isObserved &&
      'That no other requests were made. Titles and prompt suggestions do not appear in usage events.',
    kind === 'watch' && 'That other conversations behave like the ones that were watched.',
    'How much of your plan’s allowance a token uses. Cached tokens also still fill the context window.',
  ].flatMap((line) => line || []);
}

/** Where caches are lost, as far as the watched scenario never went there. */
function notTriedIn(judged: JudgedRequest[], { connections }: Ledger): string[] {
  return [
    connections.length > 0 &&
      !judged.some(followsRestart) &&
      'restart the adapter during a conversation',
    !judged.some(({ request }) => request.purpose === 'tool_result') && 'call a tool',
    connections.length > 0 &&
      unique(connections.flatMap(({ workspaces }) => workspaces)).length < 2 &&
      'change the git status between two sessions',
  ].flatMap((step) => step || []);
}

export function assessConversations(
  record: ConversationRecord | ProbeRecord,
  ledger: Ledger,
): Assessment {
  const { requests, connections } = ledger;
  const judged = judgeRequests(
    requests,
    predecessorsOf(requests, connections),
    record.options.min_reuse,
  );
  const findings = findingsOf(judged, audienceOf(record, ledger));
  const fault = verdictFault(judged, findings, ledger);
  return {
    fault,
    judged,
    findings,
    warnings: conversationWarnings(record.ended_at === null ? null : fault, ledger),
    fields: {
      model:
        requests.find((one) => isMainConversation(one) && one.usage.model)?.usage.model ??
        requests.find(({ usage }) => usage.model)?.usage.model ??
        'unknown model',
      recorded_from: null,
      thread: null,
      session_options: [],
      requests: { planned: null, begun: requests.length },
      cases: [],
      reuse: reuseSummary(judged),
      continuation: null,
      stress: record.options.stress ? stressOf(judged) : null,
      not_tried:
        record.kind === 'watch' && !record.options.stress ? notTriedIn(judged, ledger) : [],
      not_proven: notProvenBy(record, ledger),
    },
  };
}
