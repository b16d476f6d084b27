// The window's jobs: one at a time, each with all its progress so far, for a page that reloads.
import { stripVTControlCharacters } from 'node:util';
import type { BrowserWindow } from 'electron';
import type { JobControl } from '#engine/context/control.ts';
import { InputError } from '#shared/base/input.ts';
import { BUSY, type JobKind, type JobProgress, type JobView } from '#shared/fronts/jobs.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { confirmRisk } from './dialogs.ts';
import { notify } from './window.ts';

/** A client's output comes in many small pieces. */
const OUTPUT_DELAY_MS = 100;

export class WindowJobs {
  /** The latest of each kind. */
  readonly views: Partial<Record<JobKind, JobView>> = {};
  readonly #window: BrowserWindow;
  #running: { view: JobView; controller: AbortController } | undefined;
  #pending: NodeJS.Timeout | undefined;

  constructor(window: BrowserWindow) {
    this.#window = window;
  }

  /** `work` gives its result, and what that adds to the view. */
  async run<T>(
    kind: JobKind,
    id: string,
    work: (control: JobControl) => Promise<T>,
    ending?: (result: T) => JobProgress,
  ): Promise<T> {
    if (this.#running) throw new InputError(BUSY);
    const controller = new AbortController();
    const view: JobView = { kind, id, isRunning: true };
    this.views[kind] = view;
    this.#running = { view, controller };
    this.#announce(view);
    try {
      const result = await work({
        signal: controller.signal,
        onProgress: (progress) => this.#follow(view, progress),
        confirm: (question) => confirmRisk(this.#window, question),
      });
      Object.assign(view, ending?.(result));
      return result;
    } catch (error) {
      view.hasFailed = true;
      throw error;
    } finally {
      this.#running = undefined;
      this.#announce(
        Object.assign(view, { isRunning: false, activity: undefined, relay: undefined }),
      );
    }
  }

  cancel(): void {
    if (!this.#running) return;
    const { view, controller } = this.#running;
    view.isStopping = true;
    this.#announce(view);
    controller.abort();
  }

  #follow(view: JobView, { warning, output, report, ...progress }: JobProgress): void {
    if (warning) notify(this.#window, { type: 'warning', message: warning });
    // The verdict waits until all is cleared away, so that the next run can start at once.
    Object.assign(view, progress, report?.verdict === 'running' && { report });
    if (output === undefined) return this.#announce(view);
    view.output = ((view.output ?? '') + output).slice(-LIMITS.clientOutputCharacters);
    this.#pending ??= setTimeout(() => this.#announce(view), OUTPUT_DELAY_MS);
  }

  #announce(job: JobView): void {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    job.output &&= stripVTControlCharacters(job.output);
    notify(this.#window, { type: 'job', job });
  }
}
