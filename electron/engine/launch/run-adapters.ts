// What the procedure and a watch share: the checks of each adapter, the consent, and the runtime's readings.
import { realpathSync } from 'node:fs';
import { Stop } from '#shared/messages/fault.ts';
import type { Prerequisites } from '#shared/spending/prerequisites.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import type { Responder } from '../simulator/messages.ts';
import { otherRequestsSince } from '../sources/audit/other-activity.ts';
import type { Resources } from '../store/resources.ts';
import { Recorder } from '../trace/recorder.ts';
import { findAdapter, type Adapter } from '../runtime/adapter.ts';
import {
  openBackend,
  type AdapterBackend,
  type AdapterChoice,
  type Blocked,
  type LiveBackend,
} from './backend.ts';
import { assertCredits, openStageForPrompts } from './spending.ts';
import type { Stage } from './stage.ts';
import { supervise, type Supervision } from './supervision.ts';

interface AdapterUse extends Pick<AdapterChoice, 'mode' | 'adapter'> {
  respond: Responder;
  /** How many requests the operator agreed to. */
  limit: number;
  control: JobControl;
}

export class RunAdapters {
  readonly stage: Stage;
  readonly supervision: Supervision;
  readonly #recorder: Recorder;
  readonly #use: AdapterUse;
  readonly #checked = new Map<string | undefined, Promise<AdapterBackend | Blocked>>();
  readonly #used = new Set<Prerequisites>();
  /** The first that was asked for the plan's state, and whether the operator went on. */
  #metered: { backend: LiveBackend; agreed: Promise<void> } | undefined;

  private constructor(stage: Stage, supervision: Supervision, recorder: Recorder, use: AdapterUse) {
    this.stage = stage;
    this.supervision = supervision;
    this.#recorder = recorder;
    this.#use = use;
  }

  static async during(
    context: Context,
    resources: Resources,
    recorder: Recorder,
    use: AdapterUse,
    work: (adapters: RunAdapters) => Promise<void>,
  ): Promise<void> {
    const { mode, respond, limit } = use;
    const simulation = { respond, listener: recorder.prompts };
    const stage = await openStageForPrompts(
      context,
      resources,
      { ...recorder.record.options, mode },
      simulation,
    );
    const adapters = new RunAdapters(stage, await supervise(stage, recorder, limit), recorder, use);
    if (mode === 'rehearsal') recorder.append({ type: 'simulating' });
    try {
      await work(adapters);
    } finally {
      await adapters.#close();
    }
  }

  /** The one that the operator chose, else the one on their PATH, else the checkout's. */
  get operators(): Adapter | null {
    return findAdapter(this.stage.context, this.#use.adapter);
  }

  /** Throws unless prompts may go to this adapter, which the report then names. */
  async ready(adapter: Adapter | null): Promise<AdapterBackend> {
    const backend = await this.#check(adapter);
    this.#note(backend.prerequisites, adapter);
    if (backend.mode === 'blocked') throw new Stop(backend.fault.code, backend.fault.detail);
    if (backend.mode === 'live') await this.#meter(backend);
    return backend;
  }

  /** Finds what is wrong with the account before a client starts, whichever adapter that will use. */
  async checkAccount(): Promise<void> {
    const backend = await this.#check(this.operators);
    if (backend.mode === 'live') await this.#meter(backend);
    else if (
      backend.prerequisites.checks.some(
        ({ id, fault }) => fault && (id === 'login' || id === 'plan'),
      )
    )
      await this.ready(this.operators);
  }

  #check(adapter: Adapter | null): Promise<AdapterBackend | Blocked> {
    const { record, signal } = this.#recorder;
    const key = adapter ? realpathSync(adapter.path) : undefined;
    const checked =
      this.#checked.get(key) ??
      openBackend(this.stage, adapter, { ...record.options, ...this.#use }, signal);
    this.#checked.set(key, checked);
    return checked;
  }

  /** One check serves an adapter, however it was found. */
  #note(prerequisites: Prerequisites, found: Adapter | null): void {
    if (this.#used.has(prerequisites)) return;
    const { runtime, adapter, set_aside, notices } = prerequisites;
    const recorder = this.#recorder;
    if (this.#used.add(prerequisites).size === 1)
      return recorder.noteChecks({
        runtime: { ...runtime, adapter_source: found?.source ?? null },
        adapter,
        set_aside,
        notices: [...recorder.record.notices, ...notices],
      });
    const message = `The client also used adapter ${runtime.adapter ?? 'unknown'}, with Claude Code ${runtime.claude_code ?? 'unknown'}.`;
    recorder.append({ type: 'notice', notice: { code: 'several_adapters', message } });
  }

  #meter(backend: LiveBackend): Promise<void> {
    if (!this.#metered) {
      const { credits, reading } = backend.planBefore;
      this.#recorder.noteChecks({ credits_switch: credits });
      this.#recorder.addReading(reading, 'before');
      this.#metered = {
        backend,
        agreed: assertCredits(this.#recorder.record.options, credits, this.#use.control),
      };
    }
    return this.#metered.agreed;
  }

  async #close(): Promise<void> {
    const { ledger, signal, redactor } = this.#recorder;
    await this.supervision.close();
    if (!this.#metered || ledger.requests.length === 0 || signal.aborted) return;
    const own = redactor.idDigests();
    const [plan, other_activity] = await Promise.all([
      this.#metered.backend.askPlan(),
      otherRequestsSince(
        this.stage.context,
        this.#recorder.earliestTime,
        ({ session, message }) => own.has(session) || own.has(message?.id ?? ''),
      ),
    ]);
    this.#recorder.addReading(plan.reading, 'after');
    this.#recorder.noteChecks({ other_activity });
  }
}
