// The flat form of a judged request, whatever its source. Every sum over requests is made from these.
import { partsOf } from '../cache/parts.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import type { ModelRequest } from '../requests/request.ts';
import { GAPS, NO_GAPS, type Gaps, type Purpose } from '../trace/events.ts';
import type { Count, Tokens } from '../trace/tokens.ts';
import { SUMMED } from './tally.ts';

export const CLIENT_KINDS = {
  sdk: 'ACP and the SDK',
  terminal: 'Terminal',
  app: 'Editor or desktop app',
  console: 'ACP Qualify’s live runs',
  unknown: 'Not stated',
};
export type ClientKind = keyof typeof CLIENT_KINDS;

export interface RequestRow extends Tokens, Gaps {
  /** These two are digests of the real ids, so they are the same in a run and in any file. */
  message: string | null;
  session: string | null;
  client: ClientKind;
  at: number | null;
  purpose: Purpose;
  model: string | null;
  outcome: JudgedRequest['outcome'];
  /** Both are null if it was not judged. */
  lost_tokens: Count;
  expired_tokens: Count;
  /** Its parts in the findings, as JSON; null if it has none. */
  findings: string | null;
  /** Of the rows that have one message, the one with the lowest number counts. */
  copy: number;
}

export const ROW_FIELDS = [
  'message',
  'session',
  'client',
  'at',
  'purpose',
  'model',
  ...SUMMED,
  ...GAPS,
  'outcome',
  'findings',
  'copy',
] as const satisfies (keyof RequestRow)[];

/** A row's values, in the order of its fields. */
export type Cells = RequestRow[keyof RequestRow][];

export function cellsOf(row: RequestRow): Cells {
  return ROW_FIELDS.map((field) => row[field]);
}

/** As text, rows pass between threads faster, and take less memory while they wait to be saved. */
export function packRows(rows: RequestRow[]): string {
  return JSON.stringify(rows.map(cellsOf));
}

export function gapsOf({ gaps, usage, is_turn_total }: ModelRequest): Gaps {
  if (is_turn_total) return { ...NO_GAPS, turn_totals: 1 };
  const isUnfinished = usage.stop_reason === null && usage.output_tokens !== null;
  return { ...NO_GAPS, unfinished_outputs: isUnfinished ? 1 : 0, ...gaps };
}

function lostByFault({ outcome, lost, expired }: JudgedRequest): Count {
  if (lost === null) return null;
  return outcome === 'miss' ? lost - expired : 0;
}

/** One at a time, as a large import has no room for them all. */
export function* rowsOf(judged: JudgedRequest[]): Generator<RequestRow> {
  const parts = partsOf(judged);
  for (const [index, one] of judged.entries()) {
    const { message, session, at, purpose, usage } = one.request;
    yield {
      message,
      session,
      client: 'unknown',
      at,
      purpose,
      model: usage.model,
      input_tokens: usage.input_tokens,
      cache_creation_input_tokens: usage.cache_creation_input_tokens,
      cache_read_input_tokens: usage.cache_read_input_tokens,
      output_tokens: usage.output_tokens,
      outcome: one.outcome,
      lost_tokens: lostByFault(one),
      expired_tokens: one.lost === null ? null : one.expired,
      findings: parts[index]?.length ? JSON.stringify(parts[index]) : null,
      copy: 0,
      ...gapsOf(one.request),
    };
  }
}
