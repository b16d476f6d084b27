// The moves from one step of the flow to another.
import { DEFAULTS } from '#shared/defaults.ts';
import { messageOf } from '#shared/input.ts';
import type { Argument } from '#shared/ipc.ts';
import type { Report } from '#shared/report/schema.ts';
import { procedureOf, type Consent } from '#shared/run/options.ts';
import { ask, storeChanged } from './api.ts';
import {
  AT_SETUP,
  DEFAULT_OPTIONS,
  current,
  setDraft,
  update,
  type Options,
  type ResultStep,
  type RunState,
  type Step,
} from './flow.ts';

function show(run: RunState): void {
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

/** What was said about the meters holds for one run in one mode. */
function forgetBefore(): void {
  update({ before: null, accountIdle: false });
  setDraft('before', undefined);
}

export function setOptions(changed: Partial<Options>): void {
  if (changed.mode && changed.mode !== current().options.mode) forgetBefore();
  update(({ options }) => ({ options: { ...options, ...changed } }));
}

export async function rereadFiles(): Promise<void> {
  update({ choices: await ask('rereadFiles', undefined) });
}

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

function shownOptions(): Argument<'startRun'>['shown'] {
  const { options } = current();
  const { mode, min_reuse } = options;
  // A recording brings its own plan.
  return mode === 'replay' ? { mode, min_reuse } : options;
}

export async function agree(consent: Consent): Promise<void> {
  const agreedId = await ask('agreeToRun', { shown: shownOptions(), consent }).finally(rereadFiles);
  const { run } = current();
  if (run.phase === 'preparing' && run.step === 'credits')
    show({ ...run, step: 'before', agreedId });
}

export async function startRun(): Promise<void> {
  const { run, accountIdle, before } = current();
  if (run.phase !== 'preparing' || !run.agreedId) return goTo('credits');
  show({ phase: 'running', step: 'cases', id: run.agreedId });
  try {
    await ask('startRun', { shown: shownOptions(), accountIdle, readingId: before?.id });
  } catch (error) {
    await rereadFiles().catch(() => {});
    show({ ...run, step: 'credits', agreedId: undefined });
    update({ warning: messageOf(error) });
  }
}

/** Takes in the latest report of the run in progress, and of no other. */
export function follow(report: Report): void {
  const { run } = current();
  if (run.phase !== 'running' || run.id !== report.id) return;
  const hasEnded = report.verdict !== 'running';
  update({ run: { ...run, report, phase: hasEnded ? 'shown' : 'running' } });
  if (hasEnded && report.requests.begun > 0) forgetBefore();
  if (hasEnded) storeChanged();
}

/** The run or the probe, whichever is in progress. */
export function cancelWork(): void {
  void ask('cancel', undefined);
}

async function forget(kind: 'thread' | 'recording'): Promise<void> {
  update({ choices: await ask('forgetFile', kind) });
}

/** Only the mode, the model and the adapter stay as they were. */
export function newRun(): void {
  const { run, options, isSaving } = current();
  if (isSaving || run.phase === 'running') return goTo('cases');
  update({ options: { ...DEFAULT_OPTIONS, mode: options.mode, model: options.model } });
  forgetBefore();
  show(AT_SETUP);
  void forget('thread').then(() => forget('recording'));
}

/** The same plan from its checks on. The agreement is never carried over. */
export async function runAgain(
  { mode, model, options, thread }: Report,
  changed: Partial<Options> = {},
): Promise<void> {
  if (mode === 'imported' || !thread) return;
  const { candidate, min_reuse, timeout_seconds = DEFAULTS.timeout_seconds } = options;
  const kept = { candidate, min_reuse, timeout_seconds, ...procedureOf(options) };
  const isAtHand = current().choices.thread?.digest === thread.digest;
  if (!isAtHand) await forget('thread');
  setOptions({ ...kept, mode, model, ...changed });
  show(AT_SETUP);
  // The store keeps neither a thread nor a recording.
  const missing = thread.kind === 'own' && !isAtHand ? 'thread' : mode === 'replay' && 'recording';
  if (missing)
    update({ warning: `Check that the ${missing} under More options is the one that you mean.` });
  else beginChecks();
}

export async function openRun(id: string, step: ResultStep): Promise<void> {
  const report = await ask('openRun', id);
  if (current().run.phase === 'running') return;
  show({ phase: 'shown', id, report, step: report.verdict === 'running' ? 'cases' : step });
}

export async function importConversations(): Promise<void> {
  update({ isImporting: true, warning: null });
  try {
    const id = await ask('importFiles', undefined);
    if (id) await openRun(id, 'report');
  } catch (error) {
    update({ warning: messageOf(error) });
  }
  update({ isImporting: false });
  storeChanged();
}
