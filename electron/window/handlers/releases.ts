import { catalogue, removeRelease, type HeldRelease } from '#engine/releases/installs.ts';
import type { Choices, Handlers } from '#shared/fronts/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'listReleases' | 'useRelease' | 'removeRelease' | 'useReleaseOf';

export function releaseHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files } = engine;
  let inUse: HeldRelease | undefined;

  async function chooseRelease(version: string): Promise<Choices> {
    const held = await engine.start({ kind: 'install', version });
    inUse?.letGo();
    inUse = held;
    return files.choose('adapter', held.adapter);
  }

  return {
    listReleases: () => engine.perform(catalogue),
    useRelease: chooseRelease,
    async useReleaseOf(id) {
      const version = await engine.queries.releaseOf(id);
      return version ? chooseRelease(version) : files.describe();
    },
    async removeRelease(version) {
      if (inUse?.adapter !== engine.adapter) {
        inUse?.letGo();
        inUse = undefined;
      }
      await engine.perform(async (context) => removeRelease(context, version));
    },
  };
}
