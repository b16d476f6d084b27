// Variables as people paste them: from a shell, a .env file or a fix of ours.
import { parse } from 'shell-quote';

const EXPORT = /^export\s+/;
const QUOTED_VALUE = /^\w+=["']/;

function assignmentsInLine(line: string): string[] {
  // Without a shell's syntax, all that follows the first = is the value, spaces included.
  if (!EXPORT.test(line) && !QUOTED_VALUE.test(line)) return [line];
  return parse(line, (name) => `$${name}`)
    .map((word) => (typeof word === 'object' && 'pattern' in word ? word.pattern : word))
    .filter((word) => typeof word === 'string')
    .filter((word) => word !== 'export');
}

/** Each as NAME=VALUE. Whatever is no assignment is passed on, to be refused by name. */
export function assignmentsIn(text: string): string[] {
  return text
    .replace(/[“”]/g, '"')
    .split('\n')
    .map((line) => line.trim().replace(/^\$\s+/, ''))
    .filter((line) => line !== '' && !line.startsWith('#'))
    .flatMap(assignmentsInLine);
}
