import { parseArgsStringToArgv } from 'string-argv';
import { InputError } from '../input.ts';
import type { GivenAgent } from './descriptor.ts';

type Command = Partial<Pick<GivenAgent, 'command' | 'args' | 'env'>>;

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Splits at spaces and respects quotes and leading NAME=value words. No shell ever sees the words. */
export function parseCommandLine(line: string): Command {
  const straight = line.replace(/[“”]/g, '"');
  if (/["']/.test(straight.replace(/"[^"]*"|'[^']*'/g, ''))) {
    throw new InputError('The command has a quote that is never closed.');
  }
  const words = parseArgsStringToArgv(straight);
  const assignments = words.splice(
    0,
    words.findIndex((word) => !ASSIGNMENT.test(word)),
  );
  const env = Object.fromEntries(assignments.map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
  const [command, ...args] = words;
  return { command, args, ...(assignments.length > 0 && { env }) };
}

export function formatCommandLine({ command, args = [], env = {} }: Command): string {
  const quoted = (word: string): string => `"${word.replaceAll('"', `"'"'"`)}"`;
  return [Object.entries(env).map((pair) => pair.join('=')), command ?? [], args]
    .flat()
    .map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word)))
    .join(' ');
}
