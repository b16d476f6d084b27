// Checks the operator's word that the account was paused, against this machine's session files.
import { existsSync } from 'node:fs';
import type { KeptRequest } from '#shared/audit/session-file.ts';
import type { OtherActivity } from '#shared/plan-usage/change.ts';
import { countIn } from '#shared/requests/usage.ts';
import type { RunRecord } from '#shared/run/record.ts';
import { COUNTERS, total } from '#shared/trace/tokens.ts';
import type { Context } from '../../context.ts';
import {
  AuditRedactor,
  projectsFolder,
  readSessionFile,
  sessionFilesIn,
} from './read-session-file.ts';

/** `isOwn` tells the run's own requests. Nothing else of the files is kept. */
export async function otherRequestsSince(
  context: Context,
  from: number,
  isOwn: (request: KeptRequest) => boolean,
): Promise<OtherActivity> {
  const { files } = await sessionFilesIn(
    [projectsFolder(context)].filter((folder) => existsSync(folder)),
    from,
  ).catch(() => ({ files: [] }));
  const redactor = new AuditRedactor(context.scrubber);
  const found = new Map<string | undefined, OtherActivity[number]>();
  for (const { path } of files) {
    const { requests } = await readSessionFile(path, redactor).catch(() => ({ requests: [] }));
    for (const request of requests) {
      const { at, message } = request;
      if (at === null || at < from || isOwn(request)) continue;
      found.set(message?.id, {
        at,
        tokens: total(COUNTERS.map((counter) => countIn(message?.usage, counter))).value,
      });
    }
  }
  return [...found.values()];
}

/** For a reading that the operator adds to a finished run. What happened during the run is known. */
export async function withLaterActivity(
  context: Context,
  run: RunRecord,
  from: number,
): Promise<RunRecord> {
  if (run.options.mode !== 'live') return run;
  const isDuring = ({ at }: { at: number | null }): boolean =>
    Number(at) >= Date.parse(run.started_at) && Number(at) <= Date.parse(run.ended_at ?? '');
  return {
    ...run,
    other_activity: [
      ...(run.other_activity?.filter(isDuring) ?? []),
      ...(await otherRequestsSince(context, from, isDuring)),
    ],
  };
}
