// Listens to the main process, and picks up whatever an earlier page left in progress.
import type { WindowEvent } from '#shared/fronts/ipc.ts';
import type { JobView } from '#shared/fronts/jobs.ts';
import { ask, bridge, storeChanged } from './api.ts';
import { AT_SETUP, current, update } from './flow.ts';
import { isOnScreen } from './jobs.ts';
import { importConversations, showJob, showScreen } from './navigation.ts';
import { beginChecks, cancelWork, follow, newRun } from './runs.ts';

function followJob(job: JobView): void {
  const flow = current();
  const before = flow.jobs[job.kind];
  const isNew = before?.id !== job.id;
  const unseen = flow.unseen.filter((kind) => kind !== job.kind);
  if (!job.isRunning && !isOnScreen(job, flow)) unseen.push(job.kind);
  update({ jobs: { ...flow.jobs, [job.kind]: job }, unseen, ...(isNew && { warning: null }) });
  // A search comes on screen as soon as it is stored, which is before its first trial.
  if (job.search && (isNew || !before?.search)) showJob(job);
  if (job.report) follow(job.report);
  if (!job.isRunning) storeChanged();
}

function onEvent(event: WindowEvent): void {
  switch (event.type) {
    case 'job':
      return followJob(event.job);
    case 'warning':
      return update({ warning: event.message });
    case 'menu':
      if (event.command === 'cancel') return cancelWork();
      if (event.command === 'import') return void importConversations();
      if (event.command === 'new-run') return void newRun();
      showScreen(event.command);
  }
}

async function rejoin(): Promise<void> {
  // As an earlier page left them, before a first click can change them.
  const { run, screen } = current();
  const { choices, jobs } = await ask('rejoin', undefined);
  update({ choices, jobs, ...(jobs.probe?.isRunning && { screen: 'agents' }) });
  const running = [jobs.procedure, jobs.watch].find((job) => job?.isRunning);
  if (running) {
    update({ run: { phase: 'running', step: 'cases', id: running.id, report: running.report } });
  } else if (run.phase === 'running') {
    update({ run: { ...run, phase: 'ended' } });
  } else if (run.phase === 'preparing' && run.step !== 'setup') {
    // An agreement does not outlive the page on which it was given.
    update({ run: AT_SETUP });
    beginChecks();
    update({ screen });
  }
}

export function connect(): void {
  bridge.listen(onEvent);
  // The command line shares the store, and may have added to it in the meantime.
  window.addEventListener('focus', storeChanged);
  void rejoin();
}
