import type { Scenario } from '#engine/jobs/scenario.ts';
import { catalogue, removeRelease, type HeldRelease } from '#engine/releases/installs.ts';
import { InputError } from '#shared/base/input.ts';
import type { Choices, Handlers, Shown } from '#shared/fronts/ipc.ts';
import { scenarioOf } from '../scenario.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'listReleases' | 'useRelease' | 'removeRelease' | 'useReleaseOf' | 'survey' | 'mend';

export function releaseHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files } = engine;
  let inUse: HeldRelease | undefined;

  async function chooseRelease(version: string): Promise<Choices> {
    const held = await engine.start({ kind: 'install', version });
    inUse?.letGo();
    inUse = held;
    return files.choose('adapter', held.adapter);
  }

  /** Null if the operator declined its command. */
  async function repeatableScenario(shown: Shown): Promise<Scenario | null> {
    await files.reread();
    const scenario = await scenarioOf(engine, { ...shown, mode: 'rehearsal' });
    if (scenario?.kind === 'watch' && !scenario.client)
      throw new InputError('Give your client’s command: an editor cannot be run again and again.');
    return scenario;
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
    async survey({ shown, ...asked }) {
      const scenario = await repeatableScenario(shown);
      if (scenario) await engine.start({ kind: 'survey', ...asked, scenario });
    },
    async mend({ shown, releases }) {
      const scenario = await repeatableScenario(shown);
      if (scenario?.kind === 'watch')
        await engine.start({ kind: 'mend', scenario, releases }, (mend) => ({ mend }));
    },
  };
}
