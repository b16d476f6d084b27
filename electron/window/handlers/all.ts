import type { Handlers } from '#shared/fronts/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';
import { agentHandlers } from './agents.ts';
import { exportHandlers } from './exports.ts';
import { historyHandlers } from './history.ts';
import { readingHandlers } from './readings.ts';
import { releaseHandlers } from './releases.ts';
import { runHandlers } from './run.ts';
import { searchHandlers } from './searches.ts';

export function allHandlers(engine: WindowEngine): Handlers {
  return {
    ...runHandlers(engine),
    ...historyHandlers(engine),
    ...releaseHandlers(engine),
    ...searchHandlers(engine),
    ...readingHandlers(engine),
    ...agentHandlers(engine),
    ...exportHandlers(engine),
  };
}
