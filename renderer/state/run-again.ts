// Puts the options of an earlier run back into the form. The agreement is never carried over.
import { DEFAULTS } from '#shared/base/defaults.ts';
import { messageOf } from '#shared/base/input.ts';
import { procedureOf } from '#shared/procedure/options.ts';
import type { Report } from '#shared/report/schema.ts';
import { ask } from './api.ts';
import { AT_SETUP, DEFAULT_CLIENT, current, update, type Options } from './flow.ts';
import { setClient, setOptions, shownExpectation } from './form.ts';
import { show, showingErrors } from './navigation.ts';
import { beginChecks, startRun } from './runs.ts';
import { completeSpec } from './searches.ts';

const NO_COMMAND = 'That run’s command could not be restored, so check the one below.';

/** Returns what the user still has to check in the form. */
async function restoreWatch({ id, options }: Report): Promise<string | null> {
  try {
    if (!(await completeSpec(id))) return NO_COMMAND;
    const watch = await ask('adoptWatch', id);
    update({ choices: watch.choices });
    setClient({
      commandLine: watch.commandLine,
      runtimeEnv: watch.runtime_env.join('\n'),
      copy: watch.copy.join('\n'),
      ownPrograms: watch.own_programs,
      // A live watch never has it, and its rehearsal should show the same miss.
      stress: watch.stress,
      maxRequests: options.max_requests ?? DEFAULT_CLIENT.maxRequests,
    });
    if (!watch.otherAdapter) return null;
    return `That run used the adapter ${watch.otherAdapter}. Choose it again under Prerequisites.`;
  } catch (error) {
    return `${messageOf(error)} ${NO_COMMAND}`;
  }
}

/** The store keeps no thread or recording. Returns a warning if one may no longer be at hand. */
async function restoreFiles({ mode, thread }: Report): Promise<string | null> {
  const notStored = (what: string): string =>
    `A run does not store its ${what} file. Check under More options that the right one is chosen.`;
  const isAtHand = await ask('isThreadAtHand', {
    digest: thread?.digest ?? '',
    expect: shownExpectation(),
  });
  if (!isAtHand) update({ choices: await ask('forgetFile', 'thread') });
  if (thread?.kind === 'own' && !isAtHand) return notStored('thread');
  return mode === 'replay' ? notStored('recording') : null;
}

/** Shows the form. Returns false if it holds a warning, which the user has to read before going on. */
async function restore(report: Report, changed: Partial<Options>): Promise<boolean> {
  const { kind, mode, model, options } = report;
  if (kind === 'import' || kind === 'probe' || mode === 'imported') return false;
  // If its release cannot be downloaded again, this throws before the report has left the screen.
  update({ choices: await ask('borrowAdapterOf', report.id) });
  const warning = await (kind === 'watch' ? restoreWatch(report) : restoreFiles(report));
  const { candidate, min_reuse, timeout_seconds = DEFAULTS.timeout_seconds } = options;
  const procedure = kind === 'procedure' && {
    timeout_seconds,
    ...procedureOf({ ...options, model }),
  };
  update({ kind });
  setOptions({ mode, candidate, min_reuse, ...procedure, ...changed });
  show(AT_SETUP);
  update({ warning });
  return warning === null;
}

/** A live run goes on to its checks. A free one stays on its options, from where one click starts it. */
export function prepareAgain(report: Report): Promise<void> {
  return showingErrors(async () => {
    if ((await restore(report, {})) && current().options.mode === 'live') beginChecks();
  });
}

export function rehearseAgain(report: Report, changed: Partial<Options>): Promise<void> {
  return showingErrors(async () => {
    if (await restore(report, { ...changed, mode: 'rehearsal' })) await startRun();
  });
}
