// Redaction is a schema. A field that no schema names is dropped, and each string that is named
// goes through one of these, so that none can be kept by oversight.
import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';

export interface Keep {
  /** One of the protocol's own words. */
  word: z.ZodType<string, string>;
  /** Free text, less any identifiers. */
  text: z.ZodType<string>;
  sessionId: z.ZodType<string>;
  /** Null for a session that no request has named, which gets no alias. */
  knownSessionId: z.ZodType<string | null>;
  messageId: z.ZodType<string>;
  /** Of any value, only its size and digest. */
  fingerprint: z.ZodType<string, unknown>;
}

/** What `build` keeps of a message. */
export type Kept<Build extends (keep: Keep) => z.ZodType> = z.infer<ReturnType<Build>>;

/** A field that another program may leave out or get wrong. Either way it is unreported. */
export function lenient<T extends z.ZodType>(
  schema: T,
): z.ZodCatch<z.ZodOptional<z.ZodNullable<T>>> {
  return schema.nullish().catch(undefined);
}

export const wireCount = lenient(z.int().nonnegative().max(LIMITS.total));
export const wireText = lenient(z.string());
export const wireFlag = lenient(z.boolean());
export const wireAmount = lenient(z.number().nonnegative());

/** Stands for a figure that was sent but is negative, absurd or not a number. It is never counted. */
export const INVALID = 'invalid';

function counterUpTo(
  most: number,
): z.ZodCatch<z.ZodOptional<z.ZodNullable<z.ZodType<number | typeof INVALID>>>> {
  return z
    .union([z.int().nonnegative().max(most), z.literal(INVALID)])
    .nullish()
    .catch(INVALID);
}

export const wireCounter = counterUpTo(LIMITS.counter);
export const wireTotal = counterUpTo(LIMITS.total);

/** Ties a schema's builder to its inferred type, which would be long to write out. */
export function keeping<T extends z.ZodType>(build: (keep: Keep) => T): (keep: Keep) => T {
  return build;
}

/** A string could be an identifier, and only has to match its response's. */
export const requestId = keeping(({ fingerprint }) =>
  z.union([z.number(), z.string().transform((id) => fingerprint.parse(id))]),
);
