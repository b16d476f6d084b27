// What is on screen.
import { messageOf } from '#shared/base/input.ts';
import type { Screen } from '#shared/fronts/ipc.ts';
import type { JobView } from '#shared/fronts/jobs.ts';
import { ask } from './api.ts';
import {
  AT_SETUP,
  current,
  jobInProgress,
  reportIn,
  stepsFor,
  update,
  type ResultStep,
  type RunState,
  type Step,
} from './flow.ts';
import { JOBS } from './jobs.ts';

export function show(run: RunState): void {
  update({ screen: 'qualify', run, warning: null });
}

export function goTo(step: Step): void {
  const { run, isSaving } = current();
  if (isSaving) return;
  const isResult = step === 'after' || step === 'report';
  if (run.phase === 'preparing' && !isResult) show({ ...run, step });
  else if (run.phase === 'shown' && (isResult || step === 'cases')) show({ ...run, step });
  else show(run);
}

/** To the step after this one, or before it, in the present mode. */
export function stepBy(offset: 1 | -1): void {
  const flow = current();
  const steps = stepsFor(reportIn(flow) ?? { mode: flow.options.mode });
  goTo(steps[steps.indexOf(flow.run.step) + offset] ?? flow.run.step);
}

export function showScreen(screen: Screen): void {
  update({ screen, warning: null });
}

export function showSearch(id: string): void {
  update({ screen: 'search', openedSearch: id, warning: null });
}

export function showJob({ kind, id, report, search, isRunning }: JobView): void {
  if (search) showSearch(search.id);
  else if (kind === 'procedure' || kind === 'watch')
    show({ phase: isRunning ? 'running' : 'shown', step: 'cases', id, report });
  // A search has nothing to show while its releases are being looked up.
  else if (kind !== 'search') showScreen(JOBS[kind].screen);
}

export async function openRun(id: string, step: ResultStep): Promise<void> {
  const job = jobInProgress(current());
  if (job?.id === id) return showJob(job);
  const report = await ask('openRun', id);
  show({ phase: 'shown', id, report, step: report.verdict === 'running' ? 'cases' : step });
}

export async function importConversations(): Promise<void> {
  try {
    const id = await ask('importFiles', undefined);
    if (!id) return;
    // It names the files that were left out, which the report only counts.
    const { warning } = current();
    await openRun(id, 'report');
    update({ warning });
  } catch (error) {
    update({ warning: messageOf(error) });
  }
}

export async function deleteRun(id: string): Promise<void> {
  await ask('deleteRun', id);
  const { run } = current();
  if (run.phase === 'shown' && run.id === id) update({ run: AT_SETUP });
}
