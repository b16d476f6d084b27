// The middle of a watch: from the relay's opening until the client and its adapters are gone.
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { Stop, throwIfFault, whatHappened, type Fault } from '#shared/messages/fault.ts';
import { LIMITS } from '#shared/base/limits.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import type { SpendRules } from '#shared/spending/gate.ts';
import { BLANKED_PAYERS } from '#shared/spending/payer-variables.ts';
import { faultOf, stopOf } from '../../context/context.ts';
import type { JobControl } from '../../context/control.ts';
import { GRACE_MS } from '../../platform/child.ts';
import type { Environment } from '../../platform/system.ts';
import { RunAdapters } from '../../launch/run-adapters.ts';
import { npmInstallAt, type NpmInstall } from '../../runtime/npm-install.ts';
import { Recorder } from '../../trace/recorder.ts';
import { runClient, type ClientCommand } from './client.ts';
import { relayConnection, type TrialAdditions, type Watched } from './connection.ts';
import { prepareDirectUse } from './direct-use.ts';
import { WatchIsolation } from './isolation.ts';
import { relayCommand } from './relay-command.ts';
import { editorRelayFolder, installRelay, openRelay, type RelayCall } from './relay.ts';

export interface WatchSetup {
  client: ClientCommand | undefined;
  /** Whether the operator's choice of adapter replaces the client's. */
  isAdapterChosen: boolean;
  control: JobControl;
  recorder: Recorder<ConversationRecord>;
  runtimeEnv: Environment;
  trial: TrialAdditions | undefined;
  timeoutSeconds: number | undefined;
  /** From its call on, a cancel is the normal end, which it awaits. */
  untilFinished: (ending: AbortSignal) => Promise<void>;
}

class Relaying implements Watched {
  readonly adapters: RunAdapters;
  readonly recorder: Recorder<ConversationRecord>;
  readonly isolation: WatchIsolation;
  readonly trial: TrialAdditions | undefined;
  readonly rules: SpendRules;
  readonly ending: AbortSignal;
  readonly halted: AbortSignal;
  readonly #setup: WatchSetup;
  readonly #folder: string;
  /** The release that the user chose, where npm installed that. */
  readonly #chosen: NpmInstall | null;
  readonly #over = new AbortController();
  readonly #halt = new AbortController();
  readonly #calls = new Set<Promise<number>>();
  #invalidLines = 0;

  constructor(adapters: RunAdapters, setup: WatchSetup) {
    const { stage } = adapters;
    const {
      credits,
      max_requests: limit = Infinity,
      own_programs = false,
    } = setup.recorder.record.options;
    this.adapters = adapters;
    this.recorder = setup.recorder;
    this.trial = setup.trial;
    this.#setup = setup;
    const chosen = setup.isAdapterChosen && adapters.operators;
    this.#chosen = chosen ? npmInstallAt(chosen.path) : null;
    this.#folder = setup.client
      ? join(stage.scratch.root, 'bin')
      : editorRelayFolder(stage.context);
    this.isolation = new WatchIsolation(stage, this.#folder, {
      runtimeEnv: setup.runtimeEnv,
      addedOptions: setup.trial?.options,
      withPrograms: own_programs,
    });
    this.rules = {
      credits: stage.mode === 'live' ? credits : null,
      setAside: BLANKED_PAYERS,
      limit,
      isOnePerPrompt: false,
    };
    this.ending = AbortSignal.any([setup.recorder.signal, this.#over.signal]);
    this.halted = this.#halt.signal;
    setMaxListeners(0, this.ending, this.halted);
    adapters.supervision.guard.onTrip((fault) => this.stop(fault));
  }

  stop(fault: Fault): void {
    this.#halt.abort();
    this.recorder.stop(fault);
    this.#over.abort();
  }

  onRefusal(what: string, fault: Fault): void {
    this.recorder.stop(fault);
    this.#setup.control.onProgress?.({ warning: `${what} was refused. ${whatHappened(fault)}` });
  }

  onInvalidLine(): void {
    this.#invalidLines += 1;
  }

  /** Gives the client's own failure. */
  async run(): Promise<Fault | null> {
    const { client, control, timeoutSeconds, untilFinished } = this.#setup;
    const { context, env, mode } = this.adapters.stage;
    const path = installRelay(context, this.#folder);
    const closeRelay = await openRelay(this.#folder, (call) => this.#answer(call));
    const late: Fault = {
      code: 'client_failed',
      detail: `It was still running after ${timeoutSeconds} s`,
    };
    const timer = timeoutSeconds
      ? setTimeout(() => this.stop(late), timeoutSeconds * 1000)
      : undefined;
    try {
      // The front hears of any warning from the checks before the client can spend.
      await this.recorder.flush();
      if (client) return await this.#runClient(client, path);
      control.onProgress?.({
        relay: { path, configFolder: mode === 'live' ? null : (env.CLAUDE_CONFIG_DIR ?? null) },
      });
      await untilFinished(this.ending);
      return null;
    } finally {
      clearTimeout(timer);
      this.#over.abort();
      const cutOff = setTimeout(closeRelay, 2 * GRACE_MS);
      await Promise.allSettled(this.#calls);
      clearTimeout(cutOff);
      closeRelay();
      this.#noteEnd();
    }
  }

  async #runClient(client: ClientCommand, relayPath: string): Promise<Fault | null> {
    const { stage, supervision } = this.adapters;
    const isRehearsal = stage.mode === 'rehearsal';
    if (isRehearsal)
      prepareDirectUse(stage, this.#folder, {
        sdk: this.#chosen?.sdkFolder,
        options: this.trial?.options ?? {},
        env: { ...stage.context.env, ...client.env },
      });
    const env = await this.isolation.clientEnvironment(client, relayPath);
    const control = { ...this.#setup.control, signal: this.ending };
    const { code, description } = await runClient(client, env, supervision.guard, control);
    this.recorder.append({ type: 'client_exited', code });
    if (code === 0) return null;
    const failure: Fault = { code: 'client_failed', detail: description };
    if (!isRehearsal) return failure;
    const hasBegun = this.recorder.record.options.stress && this.recorder.ledger.requestCount > 0;
    return { ...failure, advice: hasBegun ? 'without_stress' : 'copy_files' };
  }

  #answer(call: RelayCall): Promise<number> {
    if (this.#calls.size >= LIMITS.watchAdapters)
      this.stop({
        code: 'watch_too_large',
        detail: `The client ran over ${LIMITS.watchAdapters} adapters at once`,
      });
    const served = this.#serve(call);
    this.#calls.add(served);
    return served.finally(() => this.#calls.delete(served));
  }

  async #serve(call: RelayCall): Promise<number> {
    const { adapters, isolation } = this;
    try {
      const backend = await adapters.ready(
        this.#setup.isAdapterChosen ? adapters.operators : isolation.adapterOf(call),
      );
      if (this.ending.aborted) return 1;
      const isCommand = call.args.some((arg) =>
        ['--cli', '--version', '-v', '--help'].includes(arg),
      );
      return await (isCommand ? relayCommand : relayConnection)(this, backend, call);
    } catch (error) {
      this.stop(faultOf(error, adapters.stage.context.scrubber));
      return 1;
    }
  }

  /** Whether no Claude Code but that of the chosen release has sent a request. */
  get ranChosenRelease(): boolean {
    const [version, ...others] = this.recorder.prompts.runtimeVersions;
    return others.length === 0 && version === this.#chosen?.claude_code;
  }

  /** The report names what ran, which only the requests show, and never what was chosen. */
  #noteRuntimeWithoutAdapter(): void {
    const { record, prompts } = this.recorder;
    const versions = [...prompts.runtimeVersions];
    if (versions.length === 0) return;
    const claude_code =
      versions.find((one) => one !== this.#chosen?.claude_code) ?? versions[0] ?? null;
    const sdk = prompts.sdkVersion;
    const runtime = { ...record.runtime, adapter: null, adapter_source: null, claude_code, sdk };
    this.recorder.noteChecks({ runtime });
  }

  #noteEnd(): void {
    const { recorder, isolation } = this;
    if (recorder.ledger.connections.length === 0) this.#noteRuntimeWithoutAdapter();
    recorder.append({
      type: 'set_aside',
      names: [...isolation.setAside].map(recorder.redactor.scrubber.scrub),
    });
    recorder.warn(
      this.#invalidLines > 0 && { code: 'lines_invalid', count: this.#invalidLines },
      isolation.hadInvalidSettings && { code: 'settings_invalid' },
    );
  }
}

export async function relayUntilDone(adapters: RunAdapters, setup: WatchSetup): Promise<void> {
  const relaying = new Relaying(adapters, setup);
  const failure = await relaying.run();
  const { ledger, signal } = setup.recorder;
  if (signal.aborted) throw stopOf(signal);
  throwIfFault(failure);
  if (ledger.connections.length > 0) return;
  if (ledger.requests.length === 0) throw new Stop('relay_unused');
  // What reached the simulator is judged, but says nothing of a release that did not run.
  if (setup.isAdapterChosen && !relaying.ranChosenRelease)
    throw new Stop(
      'relay_unused',
      'The client ran its own copy of Claude Code, so the chosen release was not tested',
      'own_claude_code',
    );
}
