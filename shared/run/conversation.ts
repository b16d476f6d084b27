// The verdict on someone else's conversation, watched or imported.
import { judgeRequests, type JudgedRequest } from '../cache/reuse.ts';
import { messageFor, verdictOf, type Fault } from '../fault.ts';
import { formatCount, plural } from '../figures.ts';
import type { Findings } from '../report/findings.ts';
import type { Notice } from '../schemas.ts';
import { Ledger } from '../trace/ledger.ts';
import { isConversation, isTurnTotal, requestsIn } from '../trace/requests.ts';
import { errorFault } from '../trace/turn-fault.ts';
import type { ConversationRecord } from './record.ts';
import { warning } from './warnings.ts';

const LISTED_MISSES = 10;

function whyUnjudged(judged: JudgedRequest[], ledger: Ledger): Fault {
  const failed = ledger.sessions.flatMap(({ turns }) => turns).findLast(({ error }) => error);
  // The agent's own words can quote the client's paths, so only their kind is passed on.
  if (failed?.error) return { code: errorFault(failed.error, failed).code };
  const own = judged.filter(({ request }) => isConversation(request));
  const reasons: [boolean, string][] = [
    [own.length === 0, 'No model request was seen'],
    [
      own.every(({ request }) => request.is_placeholder),
      'Only whole turns were reported, and no raw SDK messages',
    ],
    [
      own.some(({ outcome }) => outcome === 'excused'),
      'Each request that continues another came too late, or with caching off',
    ],
    [own.every(({ previous }) => !previous), 'No request was seen to continue an earlier one'],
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
    detail: reasons.find(([applies]) => applies)?.[1] ?? 'A cache counter was unreported',
  };
}

function verdictFault(
  { stop }: ConversationRecord,
  judged: JudgedRequest[],
  ledger: Ledger,
): Fault | null {
  if (stop && ['cancelled', 'interrupted'].includes(verdictOf(stop))) return stop;
  // A miss is evidence, whatever went wrong after it.
  if (judged.some(({ outcome }) => outcome === 'miss')) return { code: 'requests_missed' };
  const fault = stop ?? ledger.connections.find((connection) => connection.fault)?.fault;
  return (
    fault ?? (judged.some(({ outcome }) => outcome === 'hit') ? null : whyUnjudged(judged, ledger))
  );
}

/** One for each cause, with the requests that it explains. */
export function causesIn(judged: JudgedRequest[]): Notice[] {
  const misses = judged.flatMap(({ cause }, index) =>
    cause ? { ...cause, number: index + 1 } : [],
  );
  return [...Map.groupBy(misses, ({ message }) => message).values()].flatMap((group) => {
    const numbers = group
      .slice(0, LISTED_MISSES)
      .map(({ number }) => number)
      .join(', ');
    const more =
      group.length > LISTED_MISSES ? ` and ${formatCount(group.length - LISTED_MISSES)} more` : '';
    const which = `${group.length === 1 ? 'Request' : 'Requests'} ${numbers}${more}`;
    return group
      .slice(0, 1)
      .map(({ code, message, remedy }) => ({ code, message: `${which}: ${message} ${remedy}` }));
  });
}

function conversationWarnings(
  { stop }: ConversationRecord,
  fault: Fault | null,
  judged: JudgedRequest[],
  ledger: Ledger,
): Notice[] {
  const failed = ledger.sessions.flatMap(({ turns }) => turns.filter(({ error }) => error)).length;
  return [
    stop && stop !== fault ? { code: stop.code, message: messageFor(stop, 'terminal') } : null,
    warning('turns_failed', failed > 0, `${plural(failed, 'prompt')} ended in an error.`),
    warning(
      'turn_totals',
      judged.some(({ request }) => isTurnTotal(request)),
      'Without raw SDK messages, the counters are each turn’s totals. They can sum several requests, give 0 for a missing counter, and are not judged.',
    ),
  ].filter((notice) => notice !== null);
}

function notProvenBy({ kind, options: { mode } }: ConversationRecord): string[] {
  return [
    mode === 'rehearsal' &&
      'That the real service caches these requests, or that your account has the same defaults: only a live watch shows that.',
    mode === 'imported' &&
      'That these counters came from the service, or that the files are whole.',
    mode !== 'rehearsal' &&
      'That no other request was made: titles and prompt suggestions show in no usage event.',
    kind === 'watch' && 'Anything about conversations other than those that were watched.',
    'What a token costs in plan allowance. Cache hits also still fill the context window.',
  ].flatMap((line) => line || []);
}

export function conversationFindings(record: ConversationRecord, ledger: Ledger): Findings {
  const requests = requestsIn(ledger);
  // Session files are read one after another, whatever their times.
  if (requests.every(({ logged, at }) => logged && at !== null))
    requests.sort((a, b) => Number(a.at) - Number(b.at));
  const judged = judgeRequests(requests, record.options.min_reuse);
  const decisive = judged.filter(({ outcome }) => outcome === 'hit' || outcome === 'miss');
  const fault = record.ended_at === null ? null : verdictFault(record, judged, ledger);
  return {
    status: record.ended_at === null ? 'running' : verdictOf(fault),
    fault,
    judged,
    warnings: conversationWarnings(record, fault, judged, ledger),
    fields: {
      model:
        requests.find((one) => isConversation(one) && one.usage.model)?.usage.model ??
        'unknown model',
      recorded_from: null,
      thread: null,
      session_options: [],
      requests: { planned: null, begun: requests.length },
      cases: [],
      reuse: {
        lowest:
          decisive.length > 0
            ? decisive.reduce(
                (least, { lost, reusable }) => Math.min(least, 1 - Number(lost) / Number(reusable)),
                1,
              )
            : null,
        passed: decisive.filter(({ outcome }) => outcome === 'hit').length,
        of: decisive.length,
      },
      continuation: null,
      causes: causesIn(judged),
      not_proven: notProvenBy(record),
    },
  };
}
