import type { z } from 'zod';

/** The operator gave something that cannot be used. The message says why; nothing was changed. */
export class InputError extends Error {}

function fieldName(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

/** Validates a value, naming the first field that is wrong. `within` is the value's own path. */
export function parseInput<T>(
  schema: z.ZodType<T>,
  value: unknown,
  what: string,
  within: PropertyKey[] = [],
): T {
  const result = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'is missing' : undefined),
  });
  if (result.success) return result.data;
  const [problem] = result.error.issues.map(({ path, message }) =>
    [fieldName([...within, ...path]), message].filter(Boolean).join(': '),
  );
  throw new InputError(`${what}: ${problem}`);
}

export function parseJsonInput<T>(schema: z.ZodType<T>, text: string, what: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${what} is not valid JSON: ${messageOf(error)}`);
  }
  return parseInput(schema, value, what);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export type Parser<T> = Pick<z.ZodType<T>, 'parse'>;

/** For text from another program, where anything unreadable is simply no answer. */
export function tryJson<T>(schema: Parser<T>, text: string): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
