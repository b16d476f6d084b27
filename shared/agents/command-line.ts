import { parseArgsStringToArgv } from 'string-argv';
import { InputError } from '../input.ts';
import type { Descriptor } from './descriptor.ts';

type Command = Partial<Pick<Descriptor, 'command' | 'args'>>;

/** Splits at spaces and respects quotes. No shell ever sees the words. */
export function parseCommandLine(line: string): Command {
  const straight = line.replace(/[“”]/g, '"');
  if (/["']/.test(straight.replace(/"[^"]*"|'[^']*'/g, ''))) {
    throw new InputError('The command has a quote that is never closed.');
  }
  const [command, ...args] = parseArgsStringToArgv(straight);
  return { command, args };
}

export function formatCommandLine({ command, args = [] }: Command): string {
  const quoted = (word: string): string => `"${word.replaceAll('"', `"'"'"`)}"`;
  return [command ?? [], args]
    .flat()
    .map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word)))
    .join(' ');
}
