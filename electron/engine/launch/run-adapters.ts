// What the procedure and a watch share: the checks of each adapter, the consent, and the runtime's readings.
import { realpathSync } from 'node:fs';
import { Stop } from '#shared/messages/fault.ts';
import type { Prerequisites } from '#shared/spending/prerequisites.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import type { Responder } from '../simulator/messages.ts';
import { activityOf, requestsSince } from '../session-files/other-activity.ts';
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
    const { runtime, adapter, set_aside } = prerequisites;
    const recorder = this.#recorder;
    if (this.#used.add(prerequisites).size === 1)
      return recorder.noteChecks({
        runtime: { ...runtime, adapter_source: found?.source ?? null },
        adapter,
        set_aside,
        notices: [...recorder.record.notices, ...this.stage.isolation.warnings],
      });
    recorder.warn({
      code: 'several_adapters',
      adapter: runtime.adapter,
      claude_code: runtime.claude_code,
    });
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
    const { ledger, signal } = this.#recorder;
    await this.supervision.close();
    if (!this.#metered || ledger.requests.length === 0 || signal.aborted) return;
    const [plan] = await Promise.all([this.#metered.backend.askPlan(), this.#noteOtherActivity()]);
    this.#recorder.addReading(plan.reading, 'after');
  }

  async #noteOtherActivity(): Promise<void> {
    const recorder = this.#recorder;
    const own = new Set<string | null>(recorder.ledger.digests.values());
    const { requests, isWhole } = await requestsSince(this.stage.context, recorder.earliestTime);
    if (!isWhole)
      recorder.noteChecks({
        notices: [...recorder.record.notices, { code: 'activity_unchecked' }],
      });
    const others = requests.filter(
      ({ session, message }) => !own.has(session) && !own.has(message),
    );
    recorder.noteChecks({ other_activity: activityOf(others) });
  }
}
