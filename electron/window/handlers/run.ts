import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { check } from '#engine/check.ts';
import { readThread } from '#engine/files.ts';
import type { RunOrder } from '#engine/qualify/order.ts';
import { qualify } from '#engine/qualify/qualify.ts';
import { readRecording } from '#engine/replay/recording.ts';
import { InputError } from '#shared/input.ts';
import type { Choices, FileKind, Handlers } from '#shared/ipc.ts';
import { Stop } from '#shared/reasons.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Consent, RunRequest } from '#shared/run/options.ts';
import { threadCharacters } from '#shared/run/thread.ts';
import { askPathToOpen } from '../dialogs.ts';
import { notify } from '../window.ts';
import type { Workshop } from '../workshop.ts';

type Names =
  | 'rejoin'
  | 'chooseFile'
  | 'forgetFile'
  | 'check'
  | 'agreeToRun'
  | 'startRun'
  | 'leaveRun'
  | 'cancel';

export function runHandlers(workshop: Workshop): Pick<Handlers, Names> {
  const choices: Choices = {};
  const files: Pick<RunOrder, 'thread' | 'recording'> = {};
  /** It holds for one start of this very order, files and all. */
  let agreed: { order: RunOrder; consent: Consent } | undefined;
  const orderFor = (request: RunRequest): RunOrder => ({
    request,
    adapter: workshop.adapter,
    ...files,
  });

  const take: Record<FileKind, (path: string, name: string) => Promise<void> | void> = {
    adapter(path, name) {
      workshop.adapter = path;
      choices.adapter = { name };
    },
    async thread(path, name) {
      files.thread = await readThread(path);
      choices.thread = { name, characters: threadCharacters(files.thread) };
    },
    async recording(path, name) {
      files.recording = await readRecording(path);
      choices.recording = { name, plan: files.recording.plan };
    },
  };

  function onProgress(report: Report): void {
    workshop.report = report;
    notify(workshop.window, { type: 'progress', report });
  }

  return {
    rejoin() {
      agreed = undefined;
      const { report, isProbing } = workshop;
      return { choices, report: report && workshop.reportOf(report.id), isProbing };
    },
    async chooseFile(kind) {
      const path = await askPathToOpen(workshop.window, `Choose the ${kind}`);
      if (path) await take[kind](path, basename(path));
      return choices;
    },
    forgetFile(kind) {
      if (kind === 'adapter') workshop.adapter = undefined;
      else delete files[kind];
      delete choices[kind];
      return choices;
    },
    check(order) {
      workshop.forgetShell();
      return workshop.perform((context, signal) =>
        check(context, { ...order, adapter: workshop.adapter }, signal),
      );
    },
    agreeToRun({ shown, consent }) {
      if (shown.mode === 'live' && consent.credits === null) throw new Stop('credits_unconfirmed');
      agreed = { order: orderFor(shown), consent };
    },
    async startRun({ shown, ...before }) {
      const given = agreed;
      agreed = undefined;
      if (!given || !isDeepStrictEqual(given.order, orderFor(shown))) {
        throw new InputError('Each run needs its own agreement. Go back to Usage credits.');
      }
      const order = { ...given.order, ...before, request: { ...shown, ...given.consent } };
      const { report } = await workshop.performAlone((context, signal) =>
        qualify(context, order, { signal, onProgress }),
      );
      onProgress(report);
    },
    leaveRun() {
      agreed = undefined;
      workshop.report = null;
    },
    cancel: () => workshop.cancel(),
  };
}
