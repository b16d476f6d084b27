// The thread in which the window's queries run.
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { createContext, type Settings } from '#engine/context/context.ts';
import type { JobControl } from '#engine/context/control.ts';
import { windowMessageOf } from '#shared/messages/fault.ts';
import { StoreQueries } from './store-queries.ts';

const queries: StoreQueries = new StoreQueries(
  createContext(workerData as Settings),
  (progress) => void main.onProgress(progress),
);

const main = createBirpc<Required<Pick<JobControl, 'onProgress'>>, StoreQueries>(queries, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  // An error loses its class on the way, so it is put into the window's words here.
  resolver:
    (name) =>
    async (...args) => {
      try {
        return await (queries[name as keyof StoreQueries] as (...given: unknown[]) => unknown)(
          ...args,
        );
      } catch (error) {
        throw new Error(windowMessageOf(error));
      }
    },
});
