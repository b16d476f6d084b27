// A thread that reads session files.
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Scrubber, type KnownIdentifiers } from '#shared/base/scrub.ts';
import { fileReader } from './judge-files.ts';

createBirpc(
  { read: fileReader(new Scrubber(workerData as KnownIdentifiers)) },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
  },
);
