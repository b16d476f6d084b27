// As many readers as an amount of session files is worth.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Context } from '../context/context.ts';
import { fileReader, type ReadFiles } from './judge-files.ts';

/** Starting a thread takes about as long as reading this much. */
const BYTES_PER_THREAD = 20_000_000;
/** One thread writes to the store, and cannot keep up with more. */
const MOST_THREADS = 4;
/** By default a thread takes four times as much, and is hardly faster. */
const YOUNG_GENERATION_MB = 48;

export interface Reader {
  read: ReadFiles;
  close: () => unknown;
}

function startThread({ packageRoot, scrubber }: Context): Reader {
  // It is handed on as text, since a packaged console keeps its files in an archive.
  const program = readFileSync(join(packageRoot, 'dist/reader/reader-thread.cjs'), 'utf8');
  const thread = new Worker(program, {
    eval: true,
    workerData: scrubber.known,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  const remote = createBirpc<{ read: ReadFiles }>(
    {},
    {
      post: (message) => thread.postMessage(message),
      on: (listener) => thread.on('message', listener),
      timeout: -1,
    },
  );
  thread.on('error', (error) => remote.$close(error));
  return { read: (files) => remote.read(files), close: () => thread.terminate() };
}

export function openReaders(context: Context, sizes: number[]): Reader[] {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  const worthwhile = Math.min(Math.floor(bytes / BYTES_PER_THREAD), sizes.length);
  const threads = Math.min(worthwhile, availableParallelism(), MOST_THREADS);
  if (threads < 2) return [{ read: fileReader(context.scrubber), close: () => {} }];
  return Array.from({ length: threads }, () => startThread(context));
}
