// Checking, agreeing to, starting and repeating a run.
import { DEFAULTS } from '#shared/base/defaults.ts';
import { messageOf } from '#shared/base/input.ts';
import { procedureOf } from '#shared/procedure/options.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { ask } from './api.ts';
import {
  AT_SETUP,
  DEFAULT_CLIENT,
  DEFAULT_OPTIONS,
  current,
  jobInProgress,
  update,
  type Options,
  type RunState,
} from './flow.ts';
import {
  forgetBefore,
  forgetFiles,
  rereadFiles,
  setClient,
  setOptions,
  shownExpectation,
  shownOptions,
} from './form.ts';
import { goTo, show, showJob } from './navigation.ts';
import { NOT_CONFIRMED, completeSpec, searchFrom } from './searches.ts';

export async function checkPrerequisites(): Promise<void> {
  const { run, options } = current();
  if (run.phase !== 'preparing') return;
  const { mode, candidate } = options;
  const awaited = {};
  update({ run: { ...run, readiness: awaited } });
  const readiness = await rereadFiles()
    .then(async () => (mode === 'replay' ? {} : { data: await ask('check', { mode, candidate }) }))
    .catch((error: unknown) => ({ error: messageOf(error) }));
  const now = current().run;
  if (now.phase === 'preparing' && now.readiness === awaited)
    update({ run: { ...now, readiness } });
}

export function beginChecks(): void {
  goTo('prerequisites');
  void checkPrerequisites();
}

export async function agree(consent: Consent): Promise<void> {
  const agreedId = await ask('agreeToRun', { shown: shownOptions(), consent }).finally(rereadFiles);
  const { run } = current();
  if (run.phase === 'preparing' && run.step === 'credits')
    show({ ...run, step: 'before', agreedId });
}

/** A free run needs no agreement of the operator's, and makes its own checks. */
async function agreementFor(
  run: Extract<RunState, { phase: 'preparing' }>,
): Promise<string | undefined> {
  if (current().options.mode === 'live') return run.agreedId;
  await rereadFiles();
  return ask('agreeToRun', { shown: shownOptions(), consent: { credits: null } });
}

export async function startRun(): Promise<void> {
  const { run, accountIdle, before, options } = current();
  if (run.phase !== 'preparing') return;
  try {
    const id = await agreementFor(run);
    if (current().run !== run) return;
    if (!id) return goTo('credits');
    update({ areOptionsUsed: true });
    show({ phase: 'running', step: 'cases', id });
    if (await ask('startRun', { shown: shownOptions(), accountIdle, readingId: before?.id }))
      return;
    show(run);
    update({ warning: NOT_CONFIRMED });
  } catch (error) {
    await rereadFiles().catch(() => {});
    show({ ...run, step: options.mode === 'live' ? 'credits' : run.step, agreedId: undefined });
    update({ warning: messageOf(error) });
  }
}

/** For the watch that is on screen. */
export async function findFix(): Promise<void> {
  const { run } = current();
  if (run.phase === 'shown') await searchFrom(run.id, { kind: 'mend', releases: [] });
}

/** Takes in the latest report of the run in progress, which need not be on screen. */
export function follow(report: Report): void {
  const { run } = current();
  const hasEnded = report.verdict !== 'running';
  if (run.phase === 'running' && run.id === report.id)
    update({ run: { ...run, report, phase: hasEnded ? 'shown' : 'running' } });
  if (hasEnded && report.requests.begun > 0) forgetBefore();
}

export function cancelWork(): void {
  void ask('cancel', undefined);
}

/** Only what is qualified stays as it was: the mode, the model or client, and the adapter. */
export function newRun(): void {
  const { run, options, choices, isSaving, areOptionsUsed } = current();
  const job = jobInProgress(current());
  if (job?.report) return showJob(job);
  if (isSaving || run.phase === 'running') return goTo('cases');
  // A look at a stored run leaves a half-filled form as it was.
  if (run.phase === 'shown' && !areOptionsUsed) return show(AT_SETUP);
  update({
    areOptionsUsed: false,
    options: {
      ...DEFAULT_OPTIONS,
      mode: options.mode,
      ...(options.model !== choices.thread?.model && { model: options.model }),
    },
  });
  setClient({ ...DEFAULT_CLIENT, commandLine: current().client.commandLine });
  forgetBefore();
  show(AT_SETUP);
  void forgetFiles('thread', 'recording', 'replies');
}

/** Puts a watch's spec into the form. Returns what the user still has to check there. */
async function restoreWatch({ id, options }: Report): Promise<string | null> {
  try {
    if (!(await completeSpec(id))) return 'The form does not hold that run’s command.';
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
    return `${messageOf(error)} The form does not hold that run’s command.`;
  }
}

/** The store keeps no thread or recording. Returns a warning if one may no longer be at hand. */
async function restoreFiles({ mode, thread }: Report): Promise<string | null> {
  const notStored = (what: string): string =>
    `The ${what} is not stored with a run. Check that it is the one that you mean.`;
  const isAtHand = await ask('isThreadAtHand', {
    digest: thread?.digest ?? '',
    expect: shownExpectation(),
  });
  if (!isAtHand) await forgetFiles('thread');
  if (thread?.kind === 'own' && !isAtHand) return notStored('thread');
  return mode === 'replay' ? notStored('recording') : null;
}

/** The same run from its checks on. The agreement is never carried over. */
export async function runAgain(report: Report, changed: Partial<Options> = {}): Promise<void> {
  const { kind, mode, model, options } = report;
  if (kind === 'import' || kind === 'probe' || mode === 'imported') return;
  update({ choices: await ask('useReleaseOf', report.id).catch(() => current().choices) });
  const warning = await (kind === 'watch' ? restoreWatch(report) : restoreFiles(report));
  const { candidate, min_reuse, timeout_seconds = DEFAULTS.timeout_seconds } = options;
  const procedure = kind === 'procedure' && {
    timeout_seconds,
    ...procedureOf({ ...options, model }),
  };
  update({ kind, areOptionsUsed: true });
  setOptions({ mode, candidate, min_reuse, ...procedure, ...changed });
  show(AT_SETUP);
  if (warning) update({ warning });
  else beginChecks();
}
