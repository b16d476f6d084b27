import { fstatSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { stringifyChunked } from '@discoveryjs/json-ext';
import type { Command } from 'commander';
import which from 'which';
import { createContext, type Context } from '#engine/context/context.ts';
import { abbreviateHome } from '#engine/base/home.ts';
import { runJob, type JobResult, type JobSpec } from '#engine/jobs/job.ts';
import { shellWord } from '#shared/base/commands.ts';
import { Stop } from '#shared/messages/fault.ts';
import type { JobKind, JobProgress } from '#shared/fronts/jobs.ts';
import { isUrgent } from '#shared/spending/alerts.ts';
import { confirm } from './consent.ts';
import { tellOnce } from './terminal.ts';

const NAME = 'acp-qualify';
const PIECE_CHARACTERS = 60_000;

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
  release?: string[];
}

/** What every command gets from the global options. */
export interface Invocation extends GlobalOptions {
  context: Context;
  /** How to start this program again, on the same store, from the operator's shell. */
  self: string;
  /** Runs a job that Ctrl-C cancels. Its activity and warnings go to standard error. */
  perform: <Kind extends JobKind>(
    spec: JobSpec<Kind>,
    onProgress?: (progress: JobProgress) => void,
  ) => Promise<JobResult<Kind>>;
  /** Prints the command's result, as JSON or in words. */
  finish: (value: unknown, text: string | (() => string), exitCode?: number) => void;
}

function selfCommand({ env, home }: Context, dataDir: string | undefined): string {
  const word = (path: string): string => shellWord(abbreviateHome(resolve(path), home));
  const script = process.argv[1] ?? '';
  const isOnPath = (name: string, path: string): boolean => {
    const found = !env.npm_lifecycle_event && which.sync(name, { nothrow: true });
    return Boolean(found) && realpathSync(String(found)) === realpathSync(path);
  };
  // The Node.js on PATH may be older than the one that a clone's scripts provide.
  const node = isOnPath('node', process.execPath) ? 'node' : word(process.execPath);
  const throughNpm =
    env.npm_lifecycle_event === 'qualify'
      ? 'npm run qualify --'
      : env.npm_lifecycle_event && basename(script) === NAME && `npx ${NAME}`;
  const start = throughNpm || (isOnPath(NAME, script) ? NAME : `${node} ${word(script)}`);
  return dataDir === undefined ? start : `${start} --data-dir ${word(dataDir)}`;
}

function print(pieces: Iterable<string>): void {
  if (!fstatSync(1).isFile()) {
    Readable.from(pieces).pipe(process.stdout);
    return;
  }
  try {
    // Unlike a stream's, this write does not pass over a file that takes only part of the text.
    for (const piece of pieces) writeFileSync(1, piece);
  } catch (error) {
    process.nextTick(() => process.stdout.emit('error', error));
  }
}

/** In pieces, as the whole text of a large report would take several times its size in memory. */
function* jsonOf(value: unknown): Generator<string> {
  yield* stringifyChunked(value, { space: 2, highWaterMark: PIECE_CHARACTERS });
  yield '\n';
}

export function invocationOf(command: Command): Invocation {
  const options = command.optsWithGlobals<GlobalOptions>();
  const packageRoot = join(import.meta.dirname, '../..');
  const context = createContext({ env: process.env, packageRoot, dataDir: options.dataDir });
  context.store.recover();
  return {
    ...options,
    context,
    self: selfCommand(context, options.dataDir),
    perform(spec, listener) {
      const say = tellOnce();
      const onProgress = (progress: JobProgress): void => {
        const { activity, warning, report } = progress;
        const urgent = report?.verdict === 'running' ? report.warnings.filter(isUrgent) : [];
        for (const line of [activity, warning, ...urgent.map(({ message }) => message)])
          if (line) say(line);
        listener?.(progress);
      };
      return whileCancellable((signal) => runJob(context, spec, { signal, onProgress, confirm }));
    },
    finish(value, text, exitCode = EXIT.passed) {
      if (options.json) print(jsonOf(value));
      else print([typeof text === 'string' ? text : text()]);
      process.exitCode = exitCode;
    },
  };
}

/** While `work` lasts, Ctrl-C cancels it instead of ending the program in the middle of it. */
export async function whileCancellable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const cancel = (name: NodeJS.Signals): void =>
    controller.abort(new Stop(name === 'SIGINT' ? 'cancelled' : 'console_closed'));
  for (const name of names) process.on(name, cancel);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of names) process.off(name, cancel);
  }
}
