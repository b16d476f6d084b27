// Checks the operator's word that the account was paused, against this machine's session files.
import { existsSync } from 'node:fs';
import type { KeptRequest } from '#shared/audit/session-file.ts';
import type { OtherActivity } from '#shared/plan-usage/change.ts';
import type { Reading } from '#shared/plan-usage/reading.ts';
import { countIn } from '#shared/requests/usage.ts';
import { COUNTERS, total } from '#shared/trace/tokens.ts';
import type { Context } from '../../context/context.ts';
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
export async function noteLaterActivity(
  context: Context,
  id: string,
  added: Reading,
): Promise<void> {
  const { runs, readings } = context.store;
  const run = runs.get(id);
  if (run.options.mode !== 'live') return;
  const [start, end] = [Date.parse(run.started_at), Date.parse(run.ended_at ?? '')];
  const from = [added, ...readings.ofRun(id)].reduce(
    (earliest, { taken_at }) => Math.min(earliest, Date.parse(taken_at)),
    start,
  );
  const isDuring = ({ at }: { at: number | null }): boolean =>
    Number(at) >= start && Number(at) <= end;
  const outside = await otherRequestsSince(context, from, isDuring);
  runs.update({
    ...run,
    other_activity: [...(run.other_activity?.filter(isDuring) ?? []), ...outside],
  });
}
