// One session of an audit, request by request, from what the store has of its files.
import type { Span } from '#shared/audit/span.ts';
import { unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import { OTHER_SESSION } from '#shared/report/audited-requests.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { hasLeft, type ModelRequest } from '#shared/requests/request.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import type { Context } from '../context/context.ts';
import { judgeLinked } from '../session-files/judge-files.ts';
import { linkRequests, type LinkedRequest } from '../session-files/link.ts';
import { scopeOf } from '../session-files/read-changed.ts';
import { factsOfAll, linkedFiles } from '../session-files/rejudge.ts';
import { sessionKeyOf } from '../store/requests.ts';
import { commonRecord } from '../trace/recorder.ts';

/** A session's requests, and all those that they continue. */
function withTheirPast(judged: JudgedRequest[], session: string): Set<ModelRequest> {
  const previous = new Map(judged.map((one) => [one.request, one.previous]));
  const shown = new Set([...previous.keys()].filter((request) => request.session === session));
  // A set's loop also reaches what is added during it.
  for (const request of shown) shown.add(previous.get(request) ?? request);
  return shown;
}

function traceOfSession(linked: LinkedRequest[], session: string): TraceEvent[] {
  const judged = judgeLinked(linked).filter(({ request }) => hasLeft(request));
  const shown = withTheirPast(judged, session);
  const trace: TraceEvent[] = [];
  for (const [index, { event }] of linked.entries()) {
    const { request, previous } = judged[index] ?? {};
    if (!request || !shown.has(request)) continue;
    const own = event.purpose === 'subagent' ? 'Its subagents' : 'The session';
    trace.push({
      ...event,
      session: event.session === session ? own : OTHER_SESSION,
      // The links are stated, as the sessions by which they were found now have other names.
      transcript: { ...event.transcript, history: undefined, follows: previous?.message ?? null },
    });
  }
  return trace;
}

function runWith({ store }: Context, id: string, session: string): Report {
  const report = store.runs.report(id);
  const run = store.runs.get(id);
  const ledger = Ledger.of(store.runs.trace(id));
  const model_requests = report.model_requests.map((request) =>
    sessionKeyOf(run, ledger, request.session) === session
      ? request
      : { ...request, session: OTHER_SESSION },
  );
  return { ...report, model_requests };
}

/** One audited session as an import would show it, or else the live run that it is part of. */
export function auditedSession(context: Context, session: string, span: Span): Report {
  const { store } = context;
  const requests = store.requests.list(scopeOf(context, { paths: [], span }), session);
  const files = unique(requests.map(({ file }) => file).filter((file) => file !== null));
  // A live run saw the prompts, and so can show more of a miss than a session file can.
  const losing = requests.filter(({ lost_tokens }) => lost_tokens);
  const [run, ...others] = unique((files.length > 0 ? losing : requests).map((one) => one.run));
  if (run && (others.length === 0 || files.length === 0)) return runWith(context, run, session);
  if (files.length === 0) throw new InputError('That session is no longer stored.');
  const groups = linkedFiles(store, store.sessionFiles.list());
  const related = unique(files.flatMap((id) => groups.get(id) ?? []));
  const linked = linkRequests(factsOfAll(store, related));
  const begun = commonRecord({});
  const options = conversationOptionsSchema.parse({ mode: 'imported' });
  return buildReport(
    { ...begun, kind: 'import', options, ended_at: begun.started_at },
    Ledger.of(traceOfSession(linked, session)),
    [],
  );
}
