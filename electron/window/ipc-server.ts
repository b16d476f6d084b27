// Answers the window's requests.
import { app, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { keysOf } from '#shared/base/collections.ts';
import { windowMessageOf } from '#shared/messages/fault.ts';
import { parseInput } from '#shared/base/input.ts';
import { REQUESTS, type IpcAnswer } from '#shared/fronts/ipc.ts';
import { dataDir } from './data-dir.ts';
import { allHandlers } from './handlers/all.ts';
import { WindowEngine } from './window-engine.ts';
import { notify } from './window.ts';

export interface IpcServer {
  answer: (name: unknown, argument: unknown) => Promise<IpcAnswer>;
  drop: (paths: unknown) => void;
  close: () => Promise<void>;
}

const nameSchema = z.enum(keysOf(REQUESTS));

export function createIpcServer(window: BrowserWindow): IpcServer {
  const settings = { env: { ...process.env }, packageRoot: app.getAppPath(), dataDir: dataDir() };
  const engine = new WindowEngine(window, settings);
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
          error: windowMessageOf(error),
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
