// Brings the store up to date with Claude Code's session files, and sums what it then holds.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Auditor, type AuditView, type Span } from '#shared/audit/audit.ts';
import { FileJudge, type KeptFile, type KeptRequest } from '#shared/audit/session-file.ts';
import { Stop } from '#shared/messages/fault.ts';
import { formatCount, plural } from '#shared/base/figures.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import { warning, type Notice } from '#shared/messages/warnings.ts';
import { stopOf, type Context } from '../../context/context.ts';
import { digest } from '../../base/digest.ts';
import type { JobControl } from '../../context/control.ts';
import type { FileIdentity } from '../../store/session-files.ts';
import { commonRecord } from '../../trace/recorder.ts';
import { Omissions } from '../import/omissions.ts';
import {
  AuditRedactor,
  projectsFolder,
  readSessionFile,
  sessionFilesIn,
  type FoundFile,
} from './read-session-file.ts';

/** Each transaction waits for the disk. */
const REQUESTS_PER_TRANSACTION = 2_000;

export interface AuditQuery {
  /** None for Claude Code's own folder. */
  paths: string[];
  span: Span;
}

function placesOf(path: string): string[] {
  return [digest(path), ...(dirname(path) === path ? [] : placesOf(dirname(path)))];
}

function rootsOf(context: Context, paths: string[]): string[] {
  return (paths.length > 0 ? paths : [projectsFolder(context)]).map((path) => resolve(path));
}

function keptFiles(context: Context, { paths, span }: AuditQuery): Iterable<KeptFile> {
  return context.store.sessionFiles.within(
    rootsOf(context, paths).map((root) => digest(root)),
    span,
  );
}

/** What was read of a file before stays, even if the file no longer has it. */
function withEarlier(file: KeptFile, earlier: KeptFile | undefined): KeptFile {
  const present = new Set(file.requests.map(({ message }) => message?.id));
  const gone = earlier?.requests.filter(({ message }) => !present.has(message?.id)) ?? [];
  return {
    ...(earlier && present.size === 0 ? earlier : file),
    requests: [...gone, ...file.requests],
  };
}

async function readChanged(
  context: Context,
  files: FoundFile[],
  { signal, onProgress }: JobControl,
): Promise<Notice[]> {
  const { database, sessionFiles } = context.store;
  const known = sessionFiles.states();
  const changed = files.filter(({ path, state }) => known.get(digest(path)) !== state);
  const redactor = new AuditRedactor(context.scrubber);
  const omissions = new Omissions(context.scrubber);
  let unsaved: [FileIdentity, KeptFile][] = [];
  let unsavedRequests = 0;
  for (const [index, { path, state }] of changed.entries()) {
    if (signal.aborted) throw stopOf(signal);
    try {
      const file = withEarlier(
        await readSessionFile(path, redactor),
        sessionFiles.get(digest(path)),
      );
      unsaved.push([{ places: placesOf(path), state }, file]);
      unsavedRequests += file.requests.length;
    } catch (error) {
      if (error instanceof Stop) throw error;
      omissions.note('file_unreadable', path);
    }
    const isLast = index === changed.length - 1;
    if (unsavedRequests < REQUESTS_PER_TRANSACTION && !isLast) continue;
    database.transaction(() => unsaved.forEach((one) => sessionFiles.save(...one)));
    [unsaved, unsavedRequests] = [[], 0];
    if (!isLast)
      onProgress?.({
        activity: `Read ${formatCount(index + 1)} of ${plural(changed.length, 'file')}`,
      });
  }
  return omissions.notices();
}

/** Reads no session file. */
export function auditOfStored(
  context: Context,
  query: AuditQuery,
  notices: Notice[] = [],
): AuditView {
  const [auditor, judge] = [new Auditor(query.span), new FileJudge()];
  let damaged = 0;
  for (const file of keptFiles(context, query)) {
    auditor.add(file, judge.judge(file.requests));
    damaged += file.damaged_lines;
  }
  const damage = warning(
    'line_damaged',
    damaged > 0,
    `Left out, as damaged or of another kind: ${plural(damaged, 'line')}. An import of the same files names them.`,
  );
  return auditor.result([...notices, ...(damage ? [damage] : [])]);
}

export async function audit(
  context: Context,
  query: AuditQuery,
  control: JobControl,
): Promise<AuditView> {
  const { paths, span } = query;
  // A machine on which Claude Code has not run yet has no such folder.
  const { files, others } = await sessionFilesIn(
    rootsOf(context, paths).filter((root) => paths.length > 0 || existsSync(root)),
    span.from,
  );
  const notices = await readChanged(context, files, control);
  const skipped = warning(
    'file_skipped',
    others > 0 && paths.length > 0,
    `Left out, as their names do not end in .jsonl: ${plural(others, 'file')}.`,
  );
  return auditOfStored(context, query, [...notices, ...(skipped ? [skipped] : [])]);
}

/** One audited session as an import would show it. It is not stored. */
export function auditedSession(context: Context, session: string, span: Span): Report {
  const judge = new FileJudge();
  const found = new Map<string | undefined, KeptRequest>();
  for (const file of keptFiles(context, { paths: [], span })) {
    const requests = judge.withPast(file.requests);
    if (!file.requests.some((one) => one.session === session)) continue;
    for (const one of requests) if (!found.has(one.message?.id)) found.set(one.message?.id, one);
  }
  const labelOf = (one: KeptRequest): string =>
    one.session !== session
      ? 'An earlier session'
      : one.purpose === 'subagent'
        ? 'Its subagents'
        : 'The session';
  const trace = [...found.values()].map((one) => ({ ...one, session: labelOf(one) }));
  const begun = commonRecord({});
  const options = conversationOptionsSchema.parse({ mode: 'imported' });
  return buildReport(
    { ...begun, kind: 'import', options, ended_at: begun.started_at },
    Ledger.of(trace),
    [],
  );
}
