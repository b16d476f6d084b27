import { catalogue, removeRelease, type HeldRelease } from '#engine/releases/installs.ts';
import { InputError } from '#shared/input.ts';
import type { Handlers } from '#shared/ipc.ts';
import { scenarioOf } from '../scenario.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'listReleases' | 'useRelease' | 'removeRelease' | 'survey';

export function releaseHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files } = engine;
  let inUse: HeldRelease | undefined;

  return {
    listReleases: () => engine.perform(catalogue),
    async useRelease(version) {
      const held = await engine.start({ kind: 'install', version });
      inUse?.letGo();
      inUse = held;
      return files.choose('adapter', held.adapter);
    },
    async removeRelease(version) {
      if (inUse?.adapter !== engine.adapter) {
        inUse?.letGo();
        inUse = undefined;
      }
      await engine.perform((context) => removeRelease(context, version));
    },
    async survey({ shown, ...asked }) {
      await files.reread();
      const scenario = await scenarioOf(engine, { ...shown, mode: 'rehearsal' });
      if (scenario.kind === 'watch' && !scenario.client)
        throw new InputError(
          'Give your client’s command: an editor cannot be run on each release.',
        );
      await engine.start({ kind: 'survey', ...asked, scenario }, (survey) => ({ survey }));
    },
  };
}
