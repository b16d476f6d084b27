// What is on screen.
import { messageOf } from '#shared/base/input.ts';
import type { JobView } from '#shared/fronts/jobs.ts';
import { ask } from './api.ts';
import { AT_SETUP, current, modeIn, update, type Flow, type Screen } from './flow.ts';
import { JOBS, runReportOf } from './jobs.ts';
import { stepsFor, type RunState, type Step } from './steps.ts';

export function show(run: RunState): void {
  update({ screen: 'run', run, warning: null });
}

export function goTo(step: Step): void {
  const { run, isSaving } = current();
  if (isSaving) return;
  const isResult = step === 'after' || step === 'report';
  if (run.phase === 'preparing' && !isResult) show({ ...run, step });
  else if (run.phase === 'ended' && (isResult || step === 'cases')) show({ ...run, step });
  else show(run);
}

/** To the step after this one, or before it, in the present mode. */
export function stepBy(offset: 1 | -1): void {
  const flow = current();
  const steps = stepsFor(modeIn(flow));
  goTo(steps[steps.indexOf(flow.run.step) + offset] ?? flow.run.step);
}

export function showScreen(screen: Screen): void {
  update({ screen, warning: null });
}

export function showSearch(id: string): void {
  update({ screen: 'search', openedSearch: id, warning: null });
}

/** A stored run has a screen of its own, so a look at it leaves the guided run where it is. */
export function openRun(id: string, view: Flow['openedRun']['view'] = 'report'): void {
  const { run } = current();
  if (run.phase === 'running' && run.id === id) return showScreen('run');
  update({ screen: 'result', openedRun: { id, view }, warning: null });
}

export function showJob(job: JobView): void {
  const { kind, id, search } = job;
  const { run } = current();
  const isGuided = run.phase !== 'preparing' && run.id === id;
  if (search) showSearch(search.id);
  else if (runReportOf(job) && !isGuided) openRun(id);
  else showScreen(JOBS[kind].screen);
}

/** For work whose button may be off screen by the time that it fails. */
export async function showingErrors(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    update({ warning: messageOf(error) });
  }
}

export function importConversations(): Promise<void> {
  return showingErrors(async () => {
    const id = await ask('importFiles', undefined);
    if (!id) return;
    // It names the files that were left out, which the report only counts.
    const { warning } = current();
    openRun(id);
    update({ warning });
  });
}

export async function deleteRun(id: string): Promise<void> {
  await ask('deleteRun', id);
  const { run } = current();
  if (run.phase === 'ended' && run.id === id) update({ run: AT_SETUP });
  update(({ unseen, jobs }) => ({ unseen: unseen.filter((kind) => jobs[kind]?.id !== id) }));
}
