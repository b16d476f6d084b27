import type { BrowserWindow } from 'electron';
import type { Context } from '#engine/context.ts';
import { loginShellEnvironment } from '#engine/process/login-shell.ts';
import { Stop } from '#shared/fault.ts';
import { InputError } from '#shared/input.ts';
import type { Survey } from '#shared/releases/survey.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
import type { Consent } from '#shared/run/options.ts';
import { ChosenFiles } from './chosen-files.ts';

/** Runs the engine for the window: in a terminal's environment, and cancelled when it closes. */
export class WindowEngine {
  readonly window: BrowserWindow;
  /** Good for the store. Whatever starts a program gets its context from `perform`. */
  readonly context: Context;
  readonly files: ChosenFiles;
  /** The window's latest run, which the store may have failed to keep. */
  report: Report | null = null;
  /** It holds for one start of this very run, files and all. */
  agreed: { id: string; terms: unknown; consent: Consent } | undefined;
  /** The id of the run in progress. */
  running: string | null = null;
  /** The latest sweep or bisect. */
  survey: Survey | null = null;
  isProbing = false;
  /** Files that were dropped on the window, until the page asks for their import. */
  dropped: string[] = [];

  readonly #closing = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  #shell: Promise<Context> | undefined;
  #exclusive: AbortController | undefined;

  constructor(window: BrowserWindow, context: Context) {
    this.window = window;
    this.context = context;
    this.files = new ChosenFiles(context.home);
  }

  /** The path of an adapter that the operator chose. */
  get adapter(): string | undefined {
    return this.files.paths.adapter;
  }

  reportOf(id: string): Report {
    const { report, context } = this;
    return report?.id === id && !wasStored(report) ? report : context.store.runs.report(id);
  }

  /** The operator may have just mended their shell's start-up files. */
  forgetShell(): void {
    this.#shell = undefined;
  }

  async perform<T>(work: (context: Context, signal: AbortSignal) => Promise<T>): Promise<T> {
    const { context } = this;
    this.#shell ??= loginShellEnvironment().then((env) => ({ ...context, env }));
    const result = this.#shell.then((ready) => work(ready, this.#closing.signal));
    this.#pending.add(result);
    return result.finally(() => this.#pending.delete(result));
  }

  /** For a run, an import or a probe: one at a time, and the operator can cancel it. */
  async performAlone<T>(work: (context: Context, signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#exclusive)
      throw new InputError('A run, an import, an install or a probe is already in progress.');
    const { signal } = (this.#exclusive = new AbortController());
    try {
      return await this.perform((context, closing) =>
        work(context, AbortSignal.any([signal, closing])),
      );
    } finally {
      this.#exclusive = undefined;
    }
  }

  cancel(): void {
    this.#exclusive?.abort();
  }

  async close(): Promise<void> {
    this.#closing.abort(new Stop('console_closed'));
    await Promise.allSettled(this.#pending);
    this.context.store.database.close();
  }
}
