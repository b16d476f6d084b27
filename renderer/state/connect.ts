// Listens to the main process, and picks up whatever an earlier page left in progress.
import type { WindowEvent } from '#shared/ipc.ts';
import { ask, bridge, queryClient, storeChanged } from './api.ts';
import { AT_SETUP, current, update } from './flow.ts';
import { beginChecks, cancelWork, follow, importConversations, newRun } from './moves.ts';

function onEvent(event: WindowEvent): void {
  switch (event.type) {
    case 'progress':
      return follow(event.report);
    case 'client':
      return void queryClient.invalidateQueries({ queryKey: ['viewClient', event.id] });
    case 'survey':
      return void queryClient.invalidateQueries({ queryKey: ['viewSurvey'] });
    case 'warning':
      return update({ warning: event.message });
    case 'probing':
      update({ isProbing: event.isProbing, ...(event.isProbing && { warning: null }) });
      return storeChanged();
    case 'menu':
      if (event.command === 'cancel') return cancelWork();
      if (event.command === 'import') return void importConversations();
      if (event.command === 'new-run') return newRun();
      update({ screen: event.command, warning: null });
  }
}

async function rejoin(): Promise<void> {
  // As an earlier page left them, before a first click can change them.
  const { run, screen } = current();
  const { choices, running, isProbing } = await ask('rejoin', undefined);
  update({ choices, isProbing, ...(isProbing && { screen: 'agents' }) });
  if (running) {
    update({ run: { phase: 'running', step: 'cases', id: running } });
    const report = await ask('openRun', running).catch(() => null);
    if (report?.verdict === 'running') follow(report);
  } else if (run.phase === 'running') {
    update({ run: { ...run, phase: 'shown' } });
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
