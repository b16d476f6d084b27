import { join } from 'node:path';
import type { Command } from 'commander';
import { createContext, type Context } from '#engine/context.ts';
import { toJson } from '#shared/text.ts';

export const EXIT = {
  passed: 0,
  failed: 1,
  badInput: 2,
  inconclusive: 3,
  interrupted: 3,
  running: 3,
  blocked: 4,
  cancelled: 130,
} as const;

export interface GlobalOptions {
  json?: boolean;
  dataDir?: string;
  adapter?: string;
}

/** What every command gets from the global options. */
export interface Invocation extends GlobalOptions {
  context: Context;
  /** Prints the command's result, as JSON or in words. */
  finish: (value: unknown, text: string, exitCode?: number) => void;
}

export function invocationOf(command: Command): Invocation {
  const options = command.optsWithGlobals<GlobalOptions>();
  const packageRoot = join(import.meta.dirname, '../..');
  const context = createContext({ env: process.env, packageRoot, dataDir: options.dataDir });
  context.store.recover();
  return {
    ...options,
    context,
    finish(value, text, exitCode = EXIT.passed) {
      process.stdout.write(options.json ? toJson(value) : text);
      process.exitCode = exitCode;
    },
  };
}

/** From now on, Ctrl-C cancels the work instead of ending the program in the middle of it. */
export function cancelOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}
