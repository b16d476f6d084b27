import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { check } from '#engine/check.ts';
import { digest, randomId } from '#engine/digest.ts';
import { readThread } from '#engine/files.ts';
import type { RunInput } from '#engine/sources/procedure/input.ts';
import { qualify } from '#engine/sources/procedure/qualify.ts';
import { readRecording } from '#engine/sources/replay/recording.ts';
import { InputError } from '#shared/input.ts';
import type { Choices, FileKind, Handlers } from '#shared/ipc.ts';
import { threadCharacters } from '#shared/procedure/thread.ts';
import { Stop } from '#shared/reasons.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Consent, RunRequest } from '#shared/run/options.ts';
import { askPathsToOpen } from '../dialogs.ts';
import type { WindowEngine } from '../window-engine.ts';
import { notify } from '../window.ts';

type Names =
  | 'rejoin'
  | 'chooseFile'
  | 'forgetFile'
  | 'check'
  | 'agreeToRun'
  | 'startRun'
  | 'rereadFiles'
  | 'cancel';

const CHANGED_ON_DISK = 'A file that you chose has changed on disk.';

export function runHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const paths: Partial<Record<FileKind, string>> = {};
  /** The files as the page last heard of them. */
  let files: Pick<RunInput, 'thread' | 'recording'> = {};
  /** It holds for one start of this very order, files and all. */
  let agreed: { id: string; order: RunInput; consent: Consent } | undefined;
  let running: string | null = null;

  const orderFor = (request: RunRequest): RunInput => ({
    request,
    adapter: engine.adapter,
    ...files,
  });

  async function read({ thread, recording }: typeof paths): Promise<typeof files> {
    return {
      thread: thread === undefined ? undefined : await readThread(thread),
      recording: recording === undefined ? undefined : await readRecording(recording),
    };
  }

  function choices(): Choices {
    const { thread, recording } = files;
    const name = (kind: FileKind): string => basename(paths[kind] ?? '');
    return {
      ...(paths.adapter && { adapter: { name: name('adapter') } }),
      ...(thread && {
        thread: {
          name: name('thread'),
          characters: threadCharacters(thread),
          digest: digest(thread),
        },
      }),
      ...(recording && { recording: { name: name('recording'), plan: recording.plan } }),
    };
  }

  /** A file that cannot be read changes nothing. */
  async function choose(kind: FileKind, path: string | undefined): Promise<Choices> {
    if (kind === 'adapter') engine.adapter = path;
    else files = { ...files, [kind]: (await read({ [kind]: path }))[kind] };
    paths[kind] = path;
    return choices();
  }

  async function hasChangedOnDisk(): Promise<boolean> {
    const { thread, recording } = await read(paths);
    return !isDeepStrictEqual([thread, recording], [files.thread, files.recording]);
  }

  function announce(report: Report): void {
    engine.report = report;
    notify(engine.window, { type: 'progress', report });
  }

  return {
    rejoin() {
      agreed = undefined;
      return { choices: choices(), running, isProbing: engine.isProbing };
    },
    async chooseFile(kind) {
      const [path] = await askPathsToOpen(engine.window, `Choose the ${kind}`);
      return path ? choose(kind, path) : choices();
    },
    forgetFile: (kind) => choose(kind, undefined),
    async rereadFiles() {
      files = await read(paths);
      return choices();
    },
    check(order) {
      engine.forgetShell();
      return engine.perform((context, signal) =>
        check(context, { ...order, adapter: engine.adapter }, signal),
      );
    },
    async agreeToRun({ shown, consent }) {
      if (shown.mode === 'live' && consent.credits === null) throw new Stop('credits_unconfirmed');
      if (await hasChangedOnDisk())
        throw new InputError(`${CHANGED_ON_DISK} This page now describes the new one.`);
      agreed = { id: randomId(), order: orderFor(shown), consent };
      return agreed.id;
    },
    async startRun({ shown, ...before }) {
      const given = agreed;
      agreed = undefined;
      if (!given || !isDeepStrictEqual(given.order, orderFor(shown))) {
        throw new InputError('Each run needs its own agreement. Go back to Usage credits.');
      }
      if (await hasChangedOnDisk())
        throw new InputError(`${CHANGED_ON_DISK} Go back to Usage credits.`);
      const order = {
        ...given.order,
        ...before,
        id: given.id,
        request: { ...shown, ...given.consent },
      };
      // The verdict waits until all is cleared away, so that the next run can start at once.
      const onProgress = (report: Report): void => {
        if (report.verdict === 'running') announce(report);
      };
      const { report } = await engine.performAlone((context, signal) => {
        running = given.id;
        return qualify(context, order, { signal, onProgress }).finally(() => (running = null));
      });
      announce(report);
    },
    cancel: () => engine.cancel(),
  };
}
