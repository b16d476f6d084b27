// All that the first screen asks for. It needs only the store, so it does not wait for the engine.
import type { Handlers } from '#shared/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';

export function startHandlers(engine: WindowEngine): Pick<Handlers, 'rejoin' | 'listRuns'> {
  const { store } = engine.context;
  return {
    rejoin() {
      engine.agreed = undefined;
      const { files, running, isProbing } = engine;
      return { choices: files.describe(), running, isProbing };
    },
    listRuns(query) {
      // A command line that shares the store can have been killed at any time.
      store.recover();
      return store.runs.list(query);
    },
  };
}
