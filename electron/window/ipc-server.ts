// Answers the window's requests.
import { app, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { createContext } from '#engine/context.ts';
import { keysOf } from '#shared/collections.ts';
import { Stop, messageFor } from '#shared/fault.ts';
import { messageOf, parseInput } from '#shared/input.ts';
import { REQUESTS, type Answer } from '#shared/ipc.ts';
import { dataDir } from './data-dir.ts';
import { allHandlers } from './handlers/all.ts';
import { WindowEngine } from './window-engine.ts';
import { notify } from './window.ts';

export interface IpcServer {
  answer: (name: unknown, argument: unknown) => Promise<Answer>;
  drop: (paths: unknown) => void;
  close: () => Promise<void>;
}

const nameSchema = z.enum(keysOf(REQUESTS));

export function createIpcServer(window: BrowserWindow): IpcServer {
  const context = createContext({
    env: process.env,
    packageRoot: app.getAppPath(),
    dataDir: dataDir(),
  });
  context.store.recover();
  const engine = new WindowEngine(window, context);
  const handlers = allHandlers(engine);

  return {
    async answer(asked, argument) {
      try {
        const name = parseInput(nameSchema, asked, 'The request');
        const handle = handlers[name] as (argument: unknown) => unknown;
        return {
          value: await handle(parseInput<unknown>(REQUESTS[name], argument, 'The request')),
        };
      } catch (error) {
        return {
          error: error instanceof Stop ? messageFor(error.fault, 'window') : messageOf(error),
        };
      }
    },
    drop(paths) {
      engine.dropped = z.array(z.string()).parse(paths);
      notify(window, { type: 'menu', command: 'import' });
    },
    close: () => engine.close(),
  };
}
