// The moves from one step of the flow to another.
import { DEFAULTS } from '#shared/defaults.ts';
import { messageOf } from '#shared/input.ts';
import type { Argument, Choices, FileKind, Screen } from '#shared/ipc.ts';
import type { JobView } from '#shared/jobs.ts';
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
  reportIn,
  runtimeEnvOf,
  setDraft,
  stepsFor,
  update,
  type ClientOptions,
  type Flow,
  type Options,
  type ResultStep,
  type RunState,
  type Step,
} from './flow.ts';
import { JOBS } from './jobs.ts';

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

/** To the step after this one, or before it, in the present mode. */
export function stepBy(offset: 1 | -1): void {
  const flow = current();
  const steps = stepsFor((reportIn(flow) ?? flow.options).mode);
  goTo(steps[steps.indexOf(flow.run.step) + offset] ?? flow.run.step);
}

export function showScreen(screen: Screen): void {
  update({ screen, warning: null });
}

export function showSearch(id: string | null): void {
  update({ screen: 'search', openedSearch: id, warning: null });
}

export function showJob({ kind, id, report, isRunning }: JobView): void {
  if (kind === 'mend') showSearch(null);
  else if (kind === 'procedure' || kind === 'watch')
    show({ phase: isRunning ? 'running' : 'shown', step: 'cases', id, report });
  else showScreen(JOBS[kind].screen);
}

/** What was said about the meters holds for one run in one mode. */
function forgetBefore(): void {
  update({ before: null, accountIdle: false });
  setDraft('before', undefined);
}

export function setOptions(changed: Partial<Options>): void {
  if (changed.mode && changed.mode !== current().options.mode) forgetBefore();
  const options = { ...current().options, ...changed };
  options.rebuild_context &&= options.continuation || options.grow > 0;
  update({ options });
}

/** A file's model comes and goes with it. */
export function adoptThread(earlier: Choices): void {
  const { choices, options } = current();
  const kept = options.model === earlier.thread?.model ? DEFAULT_OPTIONS.model : options.model;
  update({ expected: '' });
  setOptions({ model: choices.thread?.model ?? kept });
}

export function setKind(kind: Flow['kind']): void {
  update({ kind });
  if (kind === 'watch') leaveReplay();
}

export function leaveReplay(): void {
  if (current().options.mode === 'replay') setOptions({ mode: 'rehearsal' });
}

export function setClient(changed: Partial<ClientOptions>): void {
  update(({ client }) => ({ client: { ...client, ...changed } }));
}

export async function rereadFiles(): Promise<void> {
  update({ choices: await ask('rereadFiles', undefined) });
}

export async function chooseRelease(version: string): Promise<void> {
  update({ choices: await ask('useRelease', version) });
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

function shownExpectation(): string | undefined {
  const { choices, expected } = current();
  return (choices.thread && expected.trim()) || undefined;
}

export function shownOptions(mode = current().options.mode): Argument<'startRun'>['shown'] {
  const { kind, options, client } = current();
  const { min_reuse, candidate } = options;
  if (kind === 'watch' && mode !== 'replay') {
    const max_requests = mode === 'live' ? client.maxRequests : undefined;
    return {
      mode,
      min_reuse,
      candidate,
      max_requests,
      commandLine: client.commandLine,
      runtime_env: runtimeEnvOf(client),
      own_programs: client.ownPrograms,
    };
  }
  // A recording brings its own procedure.
  return { ...(mode === 'replay' ? { min_reuse } : options), mode, expect: shownExpectation() };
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
    update({ warning: 'The command was not confirmed, so nothing was started.' });
  } catch (error) {
    await rereadFiles().catch(() => {});
    show({ ...run, step: options.mode === 'live' ? 'credits' : run.step, agreedId: undefined });
    update({ warning: messageOf(error) });
  }
}

export async function findFix(releases: string[] = []): Promise<void> {
  try {
    await ask('mend', { shown: shownOptions('rehearsal'), releases });
  } catch (error) {
    update({ warning: messageOf(error) });
  }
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

async function forget(...kinds: FileKind[]): Promise<void> {
  for (const kind of kinds) update({ choices: await ask('forgetFile', kind) });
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
  void forget('thread', 'recording', 'replies');
}

/** The store keeps no command, thread or recording. Returns the one that may no longer be at hand. */
async function restoreFiles({ id, kind, mode, thread }: Report): Promise<string | false> {
  if (kind === 'watch') return current().jobs.watch?.id !== id && 'command';
  const isAtHand = await ask('isThreadAtHand', {
    digest: thread?.digest ?? '',
    expect: shownExpectation(),
  });
  if (!isAtHand) await forget('thread');
  return thread?.kind === 'own' && !isAtHand ? 'thread' : mode === 'replay' && 'recording';
}

/** The same run from its checks on. The agreement is never carried over. */
export async function runAgain(report: Report, changed: Partial<Options> = {}): Promise<void> {
  const { kind, mode, model, options } = report;
  if (kind === 'import' || mode === 'imported') return;
  const missing = await restoreFiles(report);
  update({ choices: await ask('useReleaseOf', report.id).catch(() => current().choices) });
  const { candidate, min_reuse, timeout_seconds = DEFAULTS.timeout_seconds } = options;
  const procedure = kind === 'procedure' && {
    timeout_seconds,
    ...procedureOf({ ...options, model }),
  };
  update({ kind, areOptionsUsed: true });
  setOptions({ mode, candidate, min_reuse, ...procedure, ...changed });
  show(AT_SETUP);
  if (missing)
    update({
      warning: `The ${missing} is not stored with a run. Check that it is the one that you mean.`,
    });
  else beginChecks();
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
    if (id) await openRun(id, 'report');
  } catch (error) {
    update({ warning: messageOf(error) });
  }
}

export async function deleteRun(id: string): Promise<void> {
  await ask('deleteRun', id);
  const { run } = current();
  if (run.phase === 'shown' && run.id === id) update({ run: AT_SETUP });
}
