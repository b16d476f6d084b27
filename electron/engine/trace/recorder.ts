// A run in progress: its trace and record, kept in step with the store and with the front.
import type { Fault } from '#shared/messages/fault.ts';
import { thatApply, type PossibleWarning } from '#shared/messages/warnings.ts';
import { PINNED } from '#shared/base/pin.ts';
import { readingOfEvent } from '#shared/plan-usage/from-runtime.ts';
import type { Phase, Reading, StoredReading } from '#shared/plan-usage/reading.ts';
import type { Assessment } from '#shared/report/assessment.ts';
import { assess, buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { spendsPlan, type CommonRecord, type RunRecord } from '#shared/run/record.ts';
import { UNKNOWN_RUNTIME } from '#shared/base/runtime.ts';
import type { Fact, TraceEvent } from '#shared/trace/events.ts';
import packageJson from '../../../package.json' with { type: 'json' };
import { faultOf, type Context } from '../context/context.ts';
import { randomId } from '../base/digest.ts';
import type { JobControl } from '../context/control.ts';
import { Throttle } from '../base/throttle.ts';
import { Autosave } from '../store/autosave.ts';
import { placeIn, type Placement } from '../store/readings.ts';
import type { Resources } from '../store/resources.ts';
import { PromptTap } from './prompt-tap.ts';
import { Redactor, type Speaker } from './redactor.ts';
import type { TraceSink } from './tap.ts';

export interface RunStart {
  /** For a front that has to know the run's id before it starts. */
  id?: string;
  accountIdle?: boolean;
  /** A stored reading that becomes the run's "before". */
  readingId?: number;
}

export function commonRecord({ id = randomId(), accountIdle = false }: RunStart): CommonRecord {
  return {
    id,
    console_version: packageJson.version,
    started_at: new Date().toISOString(),
    ended_at: null,
    runtime: UNKNOWN_RUNTIME,
    pin: { adapter: PINNED.adapter, claude_code: PINNED.claude_code },
    set_aside: [],
    notices: [],
    credits_switch: 'unknown',
    account_idle: accountIdle,

    note: '',
  };
}

export class Recorder<Kind extends RunRecord = RunRecord> extends Autosave implements TraceSink {
  readonly redactor: Redactor;
  readonly prompts: PromptTap;
  readonly trace: TraceEvent[] = [];
  readonly ledger = new Ledger();
  #record: Kind;
  readonly #context: Context;
  readonly #onProgress: JobControl['onProgress'];
  /** Judging takes the longer the more requests there are, so it is not done for every save. */
  readonly #review = new Throttle(() => {
    const assessment = this.#keepDifferences();
    this.#onProgress?.({ report: this.#report(assessment) });
  });
  readonly #readings: StoredReading[] = [];
  #unsaved: { events: TraceEvent[]; readings: (Reading & Placement)[] } = {
    events: [],
    readings: [],
  };
  /** The record as the store has it, and the readings that the last save gave ids to. */
  #stored = '';
  #written: { record: string; readings: StoredReading[] } = { record: '', readings: [] };

  constructor(
    context: Context,
    record: Kind,
    speaker: Speaker,
    { signal, onProgress }: JobControl,
  ) {
    super(context.store.database, signal, () => this.#write());
    this.#record = record;
    this.redactor = new Redactor(context.scrubber, speaker);
    this.prompts = new PromptTap(this.redactor, this);
    this.#context = context;
    this.#onProgress = onProgress;
    if (spendsPlan(record))
      this.redactor.onAlias = (alias, digest) => this.append({ type: 'aliased', alias, digest });
  }

  get record(): Kind {
    return this.#record;
  }

  /** Its start, or that of the reading before it. */
  get earliestTime(): number {
    return Math.min(
      ...[
        this.record.started_at,
        ...this.#readings.slice(0, 1).map(({ taken_at }) => taken_at),
      ].map((time) => Date.parse(time)),
    );
  }

  /** For what the checks find before and after the requests. All between them is an event. */
  noteChecks(found: Partial<Kind>): void {
    this.#record = { ...this.#record, ...found };
  }

  /** The first reason to stop is the one that counts. */
  stop(fault: Fault): void {
    if (!this.ledger.stop) this.append({ type: 'stopped', fault });
  }

  append(fact: Fact, at = Date.now()): void {
    const event = { ...fact, at };
    this.trace.push(event);
    this.ledger.add(event);
    this.#unsaved.events.push(event);
    if (spendsPlan(this.record)) this.#keepWindows(event);
    this.soon();
  }

  warn(...warnings: PossibleWarning[]): void {
    for (const notice of thatApply(warnings)) this.append({ type: 'notice', notice });
  }

  addReading(reading: Reading | null, phase: Phase): void {
    if (reading) this.#unsaved.readings.push({ ...reading, ...placeIn(this.record, phase) });
  }

  /** Runs `work` to its end. Whatever that is, the result is a report. */
  async run(
    { readingId }: RunStart,
    work: (resources: Resources) => Promise<void>,
  ): Promise<Report> {
    const { store, scrubber } = this.#context;
    const stop = (error: unknown): void => this.stop(faultOf(error, scrubber));
    const end = (): void => {
      this.#record = {
        ...this.#record,
        ended_at: this.#record.ended_at ?? new Date().toISOString(),
      };
    };
    const begin = async (): Promise<void> => {
      if (readingId) {
        // A reading that a blocked run has already taken is copied, so that both reports have it.
        const { id, ...reading } = store.readings.get(readingId);
        this.addReading({ ...reading, ...(reading.run === null && { id }) }, 'before');
      }
      await this.flush();
    };
    await store.resources
      .during(this.record.id, async (resources) => {
        await begin()
          .then(() => work(resources))
          .catch(stop);
        end();
        await this.flush();
      })
      .catch(stop);
    end();
    this.#review.cancel();
    return this.#report();
  }

  protected override onSaved(): void {
    this.#unsaved = { events: [], readings: [] };
    this.#stored = this.#written.record;
    this.#readings.push(...this.#written.readings);
    // The front has to hear of the checks' warnings before the first request can leave.
    if (this.ledger.requestCount === 0) this.#review.now();
    else this.#review.soon();
  }

  #keepDifferences(): Assessment {
    const assessment = assess(this.record, this.ledger);
    const hasNewText = this.prompts.keepDifferences(assessment.judged, this.ledger.blocks);
    return hasNewText ? assess(this.record, this.ledger) : assessment;
  }

  /** From memory, so that the operator gets it even if the store has failed. */
  #report(assessment?: Assessment): Report {
    const unsaved = this.#unsaved.readings.map((reading) => ({ id: 0, ...reading }));
    return buildReport(this.record, this.ledger, [...this.#readings, ...unsaved], [], assessment);
  }

  /** The windows in a rate-limit event are a reading taken during the run. */
  #keepWindows(event: TraceEvent): void {
    if (
      event.type !== 'received' ||
      !('params' in event.message) ||
      event.message.method !== '_claude/sdkMessage'
    )
      return;
    const { message } = event.message.params;
    if (message.type === 'rate_limit_event')
      this.addReading(readingOfEvent(message.rate_limit_info, new Date()), 'during');
  }

  #write(): void {
    const { runs, readings, requests } = this.#context.store;
    const record = JSON.stringify(this.record);
    if (record !== this.#stored) {
      const assessment = this.#keepDifferences();
      runs.save(this.record, this.#report(assessment));
      if (this.record.ended_at !== null)
        requests.replaceOfRun(this.record, this.ledger, assessment.judged);
    }
    if (this.#unsaved.events.length > 0)
      runs.append(this.record.id, JSON.stringify(this.#unsaved.events));
    this.#written = {
      record,
      readings: this.#unsaved.readings.map((reading) => readings.save(reading)),
    };
  }
}
