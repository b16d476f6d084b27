import { parseArgs } from 'node:util';

export function dataDir(): string | undefined {
  // Not strict: Chromium's own switches are among the arguments.
  const { 'data-dir': given } = parseArgs({
    options: { 'data-dir': { type: 'string' } },
    args: process.argv,
    strict: false,
  }).values;
  return typeof given === 'string' ? given : undefined;
}
