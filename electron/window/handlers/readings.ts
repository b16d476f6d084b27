import type { Handlers } from '#shared/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'parseReading' | 'saveReading' | 'deleteReading' | 'planUsage';

export function readingHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { queries } = engine;
  return {
    parseReading: (entered) => queries.parseReading(entered),
    saveReading: (entered) =>
      engine.perform(({ env }) => queries.saveReading(entered, { env, adapter: engine.adapter })),
    deleteReading: (id) => queries.deleteReading(id),
    planUsage: ({ days }) => queries.planUsage(days),
  };
}
