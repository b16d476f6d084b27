// A command line holds secrets that only their place in it gives away.
import type { Descriptor } from './descriptor.ts';

const SECRET_FLAG = String.raw`--?[\w-]{0,40}(?:key|token|secret|passw(?:or)?d|auth|credentials?)`;
const HEADER_FLAG = '(?:--headers?|-H)';
const VALUE = String.raw`"[^"]*"|'[^']*'|\S+`;

/** Each matches a value in a word, given the word before it. */
const PLACES: [before: RegExp, value: RegExp][] = [
  [new RegExp(`^${SECRET_FLAG}$`, 'i'), /^(?!--).+/gs],
  [new RegExp(`^${HEADER_FLAG}$`), /(?<=^[\w-]{1,80}[:=] ?)\S.*/gs],
  [
    /^/,
    new RegExp(`(?<=^(?:${HEADER_FLAG}=[\\w-]{1,80}[:=] ?|[A-Z_][A-Z\\d_]{0,80}=))\\S.*`, 'gs'),
  ],
  // These also look inside the script that a shell is given.
  [/^/, new RegExp(`(?<=(?:^|\\s)${SECRET_FLAG}[= ])(?:${VALUE})`, 'gi')],
  [/^/, new RegExp(`(?<=\\s(?:[A-Z_][A-Z\\d_]{0,80}=|${HEADER_FLAG} ))(?:${VALUE})`, 'g')],
];

function hide(args: string[], onSecret: (secret: string) => void): string[] {
  return args.map((arg, index) =>
    PLACES.filter(([before]) => before.test(args[index - 1] ?? '')).reduce(
      (rest, [, value]) => rest.replace(value, (secret) => (onSecret(secret), '[token]')),
      arg,
    ),
  );
}

export function secretsIn(args: string[]): string[] {
  const secrets: string[] = [];
  hide(args, (secret) => secrets.push(secret));
  return secrets;
}

export function withoutSecrets(
  descriptor: Descriptor,
  scrub: (text: string) => string,
): Descriptor {
  const { name, command, args } = descriptor;
  return {
    ...descriptor,
    name: scrub(name),
    command: scrub(command),
    args: hide(args, () => {}).map(scrub),
  };
}
