// Where the operator is, and what they have said so far. Facts about runs live in the main process.
import { create } from 'zustand';
import { messageOf } from '#shared/input.ts';
import type { Argument, Choices, Screen, WindowEvent } from '#shared/ipc.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import type { Report } from '#shared/report/schema.ts';
import { DEFAULTS, DEFAULT_PLAN } from '#shared/run/modes.ts';
import type { Consent, RunOptions } from '#shared/run/options.ts';
import type { Readiness } from '#shared/run/prerequisites.ts';
import { ask, bridge, storeChanged, useRevision, type Query } from './api.ts';
import { useDrafts } from './drafts.ts';

export const STEPS = {
  setup: 'Mode and model',
  prerequisites: 'Prerequisites',
  credits: 'Usage credits',
  before: 'Plan usage before',
  cases: 'Cache cases',
  after: 'Plan usage after',
  report: 'Report',
} as const;
export type Step = keyof typeof STEPS;

export type Options = Omit<RunOptions, keyof Consent>;

export interface Flow {
  screen: Screen;
  step: Step;
  options: Options;
  choices: Choices;
  /** Empty while the check runs. */
  readiness: Query<Readiness>;
  accountIdle: boolean;
  /** Stored by itself until a run starts and takes it over. */
  before: StoredReading | null;
  report: Report | null;
  /** This window's run, as opposed to one from the command line that it only shows. */
  isRunning: boolean;
  isProbing: boolean;
  /** The flow stays where it is until a reading has been saved. */
  isSaving: boolean;
}

export const useFlow = create<Flow>(() => ({
  screen: 'qualify',
  step: 'setup',
  options: { mode: 'rehearsal', candidate: false, ...DEFAULTS, ...DEFAULT_PLAN },
  choices: {},
  readiness: {},
  accountIdle: false,
  before: null,
  report: null,
  isRunning: false,
  isProbing: false,
  isSaving: false,
}));

export const { setState: update, getState: current } = useFlow;

export function goTo(step: Step): void {
  if (!current().isSaving) update({ screen: 'qualify', step });
}

/** What was said about the meters holds for one run in one mode. */
function forgetBefore(): void {
  update({ before: null, accountIdle: false });
  useDrafts.setState({ before: undefined });
}

export function setOptions(changed: Partial<Options>): void {
  if (changed.mode && changed.mode !== current().options.mode) forgetBefore();
  update(({ options }) => ({ options: { ...options, ...changed } }));
}

let latestCheck = 0;

export async function checkPrerequisites(): Promise<void> {
  const { mode, candidate } = current().options;
  const ticket = (latestCheck += 1);
  update({ readiness: {} });
  if (mode === 'replay') return;
  const readiness = await ask('check', { mode, candidate }).then(
    (data) => ({ data }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  if (ticket === latestCheck) update({ readiness });
}

export function beginChecks(): void {
  goTo('prerequisites');
  void checkPrerequisites();
}

function shownPlan(): Argument<'startRun'>['shown'] {
  const { options } = current();
  const { mode, min_reuse } = options;
  // A recording brings its own plan.
  return mode === 'replay' ? { mode, min_reuse } : options;
}

export async function agree(consent: Consent): Promise<void> {
  await ask('agreeToRun', { shown: shownPlan(), consent });
  if (current().step === 'credits') goTo('before');
}

export async function startRun(): Promise<void> {
  const { accountIdle, before } = current();
  update({ isRunning: true });
  await ask('startRun', { shown: shownPlan(), accountIdle, readingId: before?.id }).finally(() =>
    update({ isRunning: false }),
  );
}

/** The run or the probe, whichever is in progress. */
export function cancelWork(): void {
  void ask('cancel', undefined);
}

export function newRun(): void {
  if (current().isSaving) return;
  if (current().isRunning) return goTo('cases');
  update({ screen: 'qualify', step: 'setup', report: null });
  forgetBefore();
  void ask('leaveRun', undefined);
}

/** The same plan from its checks on. The agreement is never carried over. */
export function runAgain(
  { mode, model, options, thread }: Report,
  changed: Partial<Options> = {},
): void {
  const { credits: _, credits_just_turned_off: __, ...kept } = options;
  const { before, choices } = current();
  newRun();
  // A run that was blocked has left its reading unclaimed.
  update({ before });
  setOptions({ ...kept, mode, model, ...changed });
  // The store keeps no thread, so the operator has to pick an own one again.
  if ((thread.kind === 'own') === Boolean(choices.thread)) beginChecks();
}

export async function openRun(id: string, step: Step): Promise<void> {
  const report = await ask('openRun', id);
  if (current().isRunning) return;
  update({ screen: 'qualify', report, step: report.verdict === 'running' ? 'cases' : step });
}

function follow(report: Report): void {
  update({ report, isRunning: report.verdict === 'running' });
  if (!report.plan_usage.skipped) update({ before: null });
  if (report.verdict !== 'running') storeChanged();
}

function onEvent(event: WindowEvent): void {
  if (event.type === 'progress') return follow(event.report);
  if (event.type === 'probing') {
    update({ isProbing: event.isProbing });
    return storeChanged();
  }
  if (event.command === 'cancel') return cancelWork();
  if (event.command === 'new-run') return newRun();
  update({ screen: event.command });
}

async function refreshReport(): Promise<void> {
  const { report, isRunning } = current();
  if (!report || isRunning) return;
  const fresh = await ask('openRun', report.id).catch(() => report);
  if (current().report === report) update({ report: fresh });
}

/** Listens to the main process, and picks up whatever an earlier page left in progress. */
export function connect(): void {
  bridge.listen(onEvent);
  useRevision.subscribe(() => void refreshReport());
  // The command line shares the store, and may have added to it in the meantime.
  window.addEventListener('focus', storeChanged);
  void ask('rejoin', undefined).then(({ choices, report, isProbing }) => {
    update({ choices, isProbing, ...(isProbing && { screen: 'agents' }) });
    if (!report) return;
    follow(report);
    update({ step: 'cases' });
  });
}
