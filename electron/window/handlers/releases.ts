import { catalogue, removeRelease, type HeldRelease } from '#engine/releases/installs.ts';
import type { Handlers } from '#shared/fronts/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'listReleases' | 'useRelease' | 'removeRelease' | 'borrowAdapterOf';

export function releaseHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files } = engine;
  /** A release that is held cannot be removed from under the run that is about to use it. */
  const held = new Set<HeldRelease>();

  async function install(version: string): Promise<string> {
    const release = await engine.start({ kind: 'install', version });
    held.add(release);
    return release.adapter;
  }

  function letGoOfUnused(): void {
    for (const release of held) {
      if ([engine.adapter, files.adapterOfNextRun].includes(release.adapter)) continue;
      release.letGo();
      held.delete(release);
    }
  }

  return {
    listReleases: () => engine.perform(catalogue),
    async useRelease(version) {
      const choices = await files.choose('adapter', await install(version));
      letGoOfUnused();
      return choices;
    },
    async borrowAdapterOf(id) {
      const version = await engine.queries.releaseOf(id);
      if (version) files.borrowAdapter(await install(version));
      else files.returnAdapter();
      letGoOfUnused();
      return files.describe();
    },
    async removeRelease(version) {
      letGoOfUnused();
      await engine.perform(async (context) => removeRelease(context, version));
    },
  };
}
