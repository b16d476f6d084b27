// Starts searches. An action on a result uses the spec that made it, and never the form.
import type { Argument } from '#shared/fronts/ipc.ts';
import type { FollowUp } from '#shared/trials/fixes.ts';
import { ask } from './api.ts';
import { current, update } from './flow.ts';
import { showingErrors } from './navigation.ts';

export const NOT_CONFIRMED = 'You did not confirm the command, so nothing was started.';

/** Asks for whatever was scrubbed from the spec of a watch or a search. False if the user declines. */
export async function completeSpec(result: string): Promise<boolean> {
  const gaps = await ask('listGaps', result);
  if (gaps.length === 0) return true;
  const isFilled = await new Promise<boolean>((close) =>
    update({ gapsRequest: { result, gaps, close } }),
  );
  update({ gapsRequest: null });
  return isFilled;
}

/** A search that fails before its first trial is not kept, so its screen gives way to the one before. */
function searching(search: () => Promise<void>): Promise<void> {
  const { screen, openedSearch } = current();
  return showingErrors(async () => {
    try {
      await search();
    } catch (error) {
      const now = current();
      const failed = now.jobs.search?.search;
      const isGone = now.openedSearch === failed?.id && failed.trials.length === 0;
      if (isGone && now.screen === 'search') update({ screen, openedSearch });
      throw error;
    }
  });
}

function startWithSpec(result: string, start: () => Promise<boolean>): Promise<void> {
  return searching(async () => {
    if (!(await completeSpec(result))) return;
    if (!(await start())) update({ warning: NOT_CONFIRMED });
  });
}

export function startSearch(input: Argument<'startSearch'>): Promise<void> {
  return searching(() => ask('startSearch', input));
}

export function searchFrom(result: string, { kind, releases }: FollowUp): Promise<void> {
  return startWithSpec(result, () => ask('searchFrom', { result, search: kind, releases }));
}

export function resumeSearch(id: string): Promise<void> {
  return startWithSpec(id, () => ask('resumeSearch', id));
}
