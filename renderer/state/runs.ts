// Checking, agreeing to and starting a run.
import { messageOf } from '#shared/base/input.ts';
import { MODEL_NAME } from '#shared/base/models.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Mode } from '#shared/run/modes.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { ask } from './api.ts';
import { AT_SETUP, DEFAULT_CLIENT, DEFAULT_OPTIONS, current, update, type Flow } from './flow.ts';
import { forgetBefore, rereadFiles, shownOptions } from './form.ts';
import { goTo, show, showScreen } from './navigation.ts';
import { NOT_CONFIRMED } from './searches.ts';
import type { RunState } from './steps.ts';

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

/** A free run needs no agreement of the user's, and makes its own checks. */
async function agreementFor(
  run: Extract<RunState, { phase: 'preparing' }>,
): Promise<string | undefined> {
  if (current().options.mode === 'live') return run.agreedId;
  await rereadFiles();
  return ask('agreeToRun', { shown: shownOptions(), consent: { credits: null } });
}

export async function startRun(): Promise<void> {
  const { run, accountIdle, readingId, options } = current();
  if (run.phase !== 'preparing') return;
  try {
    const id = await agreementFor(run);
    if (current().run !== run) return;
    if (!id) return goTo('credits');
    show({ phase: 'running', step: 'cases', id });
    if (await ask('startRun', { shown: shownOptions(), accountIdle, readingId })) return;
    show(run);
    update({ warning: NOT_CONFIRMED });
  } catch (error) {
    await rereadFiles().catch(() => {});
    show({ ...run, step: options.mode === 'live' ? 'credits' : run.step, agreedId: undefined });
    update({ warning: messageOf(error) });
  }
}

/** Takes in the latest report of the run in progress, which need not be on screen. */
export function follow(report: Report): void {
  const { run } = current();
  const hasEnded = report.verdict !== 'running';
  if (run.phase === 'running' && run.id === report.id)
    update({ run: { ...run, report, phase: hasEnded ? 'ended' : 'running' } });
  if (hasEnded && report.requests.begun > 0) forgetBefore();
}

export function cancelWork(): void {
  void ask('cancel', undefined);
}

interface Wanted {
  kind: Flow['kind'];
  mode: Mode;
  /** What to do once the options are in place. */
  next?: () => unknown;
}

/**
 * Shows the options of a new run. Only what is tested stays as it was: the model or the client, the
 * adapter and, unless `wanted` names others, the kind of run and its mode.
 */
export async function newRun(wanted?: Wanted): Promise<void> {
  const { run, kind, options, client, choices, isSaving } = current();
  if (isSaving || run.phase === 'running') return showScreen('run');
  const isThreadsModel = options.model === choices.thread?.model;
  update({
    run: AT_SETUP,
    kind: wanted?.kind ?? kind,
    options: {
      ...DEFAULT_OPTIONS,
      mode: wanted?.mode ?? options.mode,
      model:
        isThreadsModel || !MODEL_NAME.test(options.model) ? DEFAULT_OPTIONS.model : options.model,
    },
    client: { ...DEFAULT_CLIENT, commandLine: client.commandLine },
    expected: '',
  });
  forgetBefore();
  update({ choices: await ask('resetFiles', undefined) });
  showScreen('run');
  await wanted?.next?.();
}
