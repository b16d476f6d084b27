import { isDeepStrictEqual } from 'node:util';
import { randomId } from '#engine/base/digest.ts';
import { runJob } from '#engine/jobs/job.ts';
import { asRehearsal } from '#engine/jobs/spec.ts';
import { findAdapter } from '#engine/runtime/adapter.ts';
import { threadDigest, threadToSend } from '#engine/sources/procedure/input.ts';
import { formatCommandLine } from '#shared/agents/command-line.ts';
import { Stop } from '#shared/messages/fault.ts';
import { InputError } from '#shared/base/input.ts';
import type { Handlers, Shown } from '#shared/fronts/ipc.ts';
import { askFolder, askPathsToOpen } from '../dialogs.ts';
import { refuseUnreadableFiles, scenarioOf } from '../scenario.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  | 'rejoin'
  | 'chooseFile'
  | 'forgetFile'
  | 'resetFiles'
  | 'check'
  | 'agreeToRun'
  | 'startRun'
  | 'adoptWatch'
  | 'rereadFiles'
  | 'isThreadAtHand'
  | 'cancel';

const CHANGED_ON_DISK = 'A file that you chose has changed on disk.';

export function runHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files, window } = engine;

  const termsOf = (shown: Shown): unknown => [
    shown,
    files.paths,
    files.adapterOfNextRun,
    files.contents,
  ];

  return {
    rejoin() {
      engine.agreed = undefined;
      return { choices: files.describe(), jobs: engine.jobs.views };
    },
    async chooseFile(kind) {
      const title = `Choose the ${kind}`;
      const near =
        kind === 'adapter'
          ? await engine.perform(async (context) => findAdapter(context, engine.adapter)?.path)
          : files.paths[kind];
      const [path] = await (kind === 'folder'
        ? askFolder(window, title)
        : askPathsToOpen(window, title, near));
      return path ? files.choose(kind, path) : null;
    },
    forgetFile: (kind) => files.forget(kind),
    resetFiles: () => files.reset(),
    rereadFiles: () => files.reread(),
    isThreadAtHand({ digest, expect }) {
      const { thread } = files.contents;
      return (
        thread !== undefined &&
        threadDigest({ ...thread, expected: expect ?? thread.expected }) === digest
      );
    },
    check(choice) {
      engine.forgetShell();
      return engine.perform((context, signal) =>
        runJob(context, { kind: 'check', ...choice, adapter: files.adapterOfNextRun }, { signal }),
      );
    },
    async agreeToRun({ shown, consent }) {
      if (shown.mode === 'live' && consent.credits === null) throw new Stop('credits_unconfirmed');
      if (await files.hasChangedOnDisk())
        throw new InputError(`${CHANGED_ON_DISK} This page now describes the file as it is.`);
      refuseUnreadableFiles(engine, shown);
      if ('expect' in shown) threadToSend(files.contents.thread, shown.expect);
      engine.agreed = { id: randomId(), terms: termsOf(shown), consent };
      return engine.agreed.id;
    },
    async startRun({ shown, ...before }) {
      const given = engine.agreed;
      engine.agreed = undefined;
      if (!given || !isDeepStrictEqual(given.terms, termsOf(shown))) {
        throw new InputError(
          'You have not agreed to this very run. Agree to it on the Credits step.',
        );
      }
      if (await files.hasChangedOnDisk())
        throw new InputError(`${CHANGED_ON_DISK} Read what this run now sends, and agree again.`);
      const scenario = await scenarioOf(engine, shown, files.adapterOfNextRun, given.consent);
      if (!scenario) {
        engine.agreed = given;
        return false;
      }
      if (scenario.kind === 'watch') engine.scenarios.remember(given.id, asRehearsal(scenario));
      const spec = { ...scenario, ...before, id: given.id };
      if (spec.kind === 'watch') await engine.start<'watch'>(spec, (report) => ({ report }));
      else await engine.start<'procedure'>(spec, ({ report }) => ({ report }));
      return true;
    },
    async adoptWatch(id) {
      const scenario = await engine.scenarios.get(id);
      if (scenario.kind !== 'watch') throw new InputError('That run is not a watch.');
      const { client, request, adapter, copies = [] } = scenario;
      const variables = Object.entries(client?.env ?? {}).map((pair) => pair.join('='));
      const [command, ...args] = client ? [...variables, client.command, ...client.args] : [];
      await files.choose('folder', client?.cwd === engine.home ? undefined : client?.cwd);
      await files.choose('replies', scenario.repliesFile);
      if (adapter === undefined) files.borrowAdapter(undefined);
      return {
        commandLine: formatCommandLine({ command, args }),
        runtime_env: request.runtime_env ?? [],
        copy: copies.map((place) => `~/${place}`),
        own_programs: request.own_programs ?? false,
        stress: request.stress ?? false,
        choices: files.describe(),
        otherAdapter: adapter === files.adapterOfNextRun ? undefined : adapter,
      };
    },
    cancel: () => engine.jobs.cancel(),
  };
}
