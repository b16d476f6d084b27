import { parse, quote } from 'shell-quote';
import { InputError } from '../base/input.ts';
import type { GivenAgent } from './descriptor.ts';

type Command = Partial<Pick<GivenAgent, 'command' | 'args' | 'env'>>;

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|\\./gs;
/** Unquoted, and with backslashes that a shell's rules would drop. */
const WINDOWS_PATH = /(?<=^|[\s=])(?:[A-Za-z]:|\.{1,2}|~)\\[^\s"']*/g;

function wordsOf(line: string): string[] {
  if (/["']/.test(line.replace(QUOTED, '')))
    throw new InputError('The command has a quote that is never closed.');
  const escaped = line.replace(
    new RegExp(`${QUOTED.source}|(${WINDOWS_PATH.source})`, 'gs'),
    (part, path) => (path ? `'${part}'` : part),
  );
  return parse(escaped, (name) => `$${name}`).map((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    const sign = 'op' in word ? word.op : '#';
    throw new InputError(
      `This command does not run in a shell, so “${sign}” has no effect. Put the command in a script, or write sh -c '…'.`,
    );
  });
}

/** Splits as a shell does, with leading NAME=value words. No shell ever sees the words. */
export function parseCommandLine(line: string): Command {
  const words = wordsOf(line.replace(/[“”]/g, '"'));
  const assignments = words.splice(
    0,
    words.findIndex((word) => !ASSIGNMENT.test(word)),
  );
  const env = Object.fromEntries(assignments.map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
  const [command, ...args] = words;
  return { command, args, ...(assignments.length > 0 && { env }) };
}

export function formatCommandLine({ command, args = [], env = {} }: Command): string {
  const words = [Object.entries(env).map((pair) => pair.join('=')), command ?? [], args].flat();
  // What stands for a secret stays as it was stored, so that the operator can see what to put back.
  return words.map((word) => (/^[\w@%+=:,./~[\]-]+$/.test(word) ? word : quote([word]))).join(' ');
}
