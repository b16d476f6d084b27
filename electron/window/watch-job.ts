// A watch as the window runs it: the client's command is confirmed, and its output is shown.
import { stripVTControlCharacters } from 'node:util';
import type { Context } from '#engine/context.ts';
import { expandHome } from '#engine/home.ts';
import type { ClientCommand } from '#engine/sources/watch/client.ts';
import { watch, type WatchInput } from '#engine/sources/watch/watch.ts';
import type { JobControl } from '#engine/trace/recorder.ts';
import { parseCommandLine } from '#shared/agents/command-line.ts';
import { InputError } from '#shared/input.ts';
import type { ClientView, Shown } from '#shared/ipc.ts';
import { LIMITS } from '#shared/limits.ts';
import type { Report } from '#shared/report/schema.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import { confirmCommand } from './dialogs.ts';
import { WindowEngine } from './window-engine.ts';
import { notify } from './window.ts';

const NOTIFY_MS = 100;

type ShownWatch = Extract<Shown, { commandLine: string }>;

export class WatchJob {
  readonly #engine: WindowEngine;
  /** In memory only, as for a probe. */
  readonly #confirmed = new Set<string>();
  #latest: { id: string; view: ClientView } | undefined;

  constructor(engine: WindowEngine) {
    this.#engine = engine;
  }

  viewOf(id: string): ClientView | null {
    const view = this.#latest?.id === id ? this.#latest.view : null;
    return view && { ...view, output: stripVTControlCharacters(view.output) };
  }

  /** Undefined for a blank line. Throws unless the operator lets the command run. */
  async confirmedClient({
    commandLine,
    mode,
  }: ShownWatch): Promise<Omit<ClientCommand, 'output'> | undefined> {
    const { window, context, files } = this.#engine;
    const { command, args = [], env } = parseCommandLine(commandLine);
    if (command === undefined) return undefined;
    const [program = '', ...rest] = [command, ...args].map((word) =>
      expandHome(word, context.home),
    );
    const client = { command: program, args: rest, env, cwd: files.paths.folder ?? context.home };
    const key = JSON.stringify([client, mode]);
    const consequence = `It runs in ${client.cwd}. ${mode === 'live' ? 'Its prompts spend your plan’s allowance.' : TOOLS_REALLY_RUN}`;
    if (!this.#confirmed.has(key) && !(await confirmCommand(window, client, consequence))) {
      throw new InputError('The command was not confirmed, so nothing was started.');
    }
    this.#confirmed.add(key);
    return client;
  }

  run(
    context: Context,
    input: Omit<WatchInput, 'client'> & { id: string },
    client: Omit<ClientCommand, 'output'> | undefined,
    control: JobControl,
  ): Promise<Report> {
    const { window } = this.#engine;
    const view: ClientView = { relay: null, output: '' };
    this.#latest = { id: input.id, view };
    let pending: NodeJS.Timeout | undefined;
    const change = (changed: Partial<ClientView>): void => {
      Object.assign(view, changed);
      pending ??= setTimeout(() => {
        pending = undefined;
        notify(window, { type: 'client', id: input.id });
      }, NOTIFY_MS);
    };
    const output = (text: string): void =>
      change({ output: (view.output + text).slice(-LIMITS.clientOutputCharacters) });
    return watch(
      context,
      { ...input, client: client && { ...client, output } },
      {
        ...control,
        onReady: (relay) => change({ relay: client ? null : relay }),
        onWarning: (message) => notify(window, { type: 'warning', message }),
      },
    );
  }
}
