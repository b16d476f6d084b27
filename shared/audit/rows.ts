// The flat form of a judged request, whatever its source. Every sum over requests is made from these.
import { partsOf, type FindingPart } from '../cache/parts.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import { pricingOf } from '../requests/pricing.ts';
import type { ModelRequest } from '../requests/request.ts';
import { RUNTIME_SETUP } from '../requests/setup.ts';
import { GAPS, NO_GAPS, type Gaps, type Purpose } from '../trace/events.ts';
import type { Count, Tokens } from '../trace/tokens.ts';
import { SUMMED } from './tally.ts';

export const CLIENT_KINDS = {
  sdk: 'ACP and the SDK',
  terminal: 'Terminal',
  app: 'Editor or desktop app',
  console: 'ACP Qualify’s live runs',
  unknown: 'Unknown client',
};
export type ClientKind = keyof typeof CLIENT_KINDS;

/** Few conversations need more, and each of their requests reads it all. */
export const LONG_CONTEXT_TOKENS = 100_000;

/** At list price. Each is null where the model has none, or its counters were unreported. */
export const PRICES = [
  'cost_usd',
  'read_usd',
  'output_usd',
  // The part of the read that lay beyond LONG_CONTEXT_TOKENS.
  'long_context_usd',
  // What a one-hour lifetime would have added to the writes that it had not spared.
  'dearer_writes_usd',
] as const;
export type Prices = Record<(typeof PRICES)[number], number | null>;

/** With when its request was sent, and by which Claude Code. */
export type DatedPart = FindingPart & { at?: number; version?: string };

export interface RequestRow extends Tokens, Gaps, Prices {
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

const PLAIN_FIELDS = [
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

export const ROW_FIELDS = [...PLAIN_FIELDS, ...PRICES];

/** A row's values, in the order of its fields. */
export type Cells = RequestRow[keyof RequestRow][];

/** A cell holds a price in billionths of a dollar. Whole numbers are shorter to store, and sum exactly. */
export const PRICE_UNITS = 1e9;

function inUnits(usd: number | null): number | null {
  return usd && Math.round(usd * PRICE_UNITS);
}

export function cellsOf(row: RequestRow): Cells {
  const cells: Cells = PLAIN_FIELDS.map((field) => row[field]);
  for (const field of PRICES) cells.push(inUnits(row[field]));
  return cells;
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

function pricesOf(judged: JudgedRequest): Prices {
  const { usage } = judged.request;
  const pricing = pricingOf(judged.request);
  const priced = (tokens: Count, rate: number | undefined): number | null =>
    tokens === null || rate === undefined ? null : tokens * rate;
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const shortLived = written && written - (usage.cache_creation.ephemeral_1h_input_tokens ?? 0);
  const spared = judged.expiry?.name === 'expired_early' ? judged.expired : 0;
  return {
    cost_usd: pricing?.usd ?? null,
    read_usd: priced(read, pricing?.read),
    output_usd: priced(usage.output_tokens, pricing?.output),
    long_context_usd: priced(read && Math.max(0, read - LONG_CONTEXT_TOKENS), pricing?.read),
    dearer_writes_usd: priced(
      shortLived && Math.max(0, shortLived - spared),
      pricing ? pricing.longWrite - pricing.shortWrite : undefined,
    ),
  };
}

function packParts(
  parts: FindingPart[],
  { at, setup }: ModelRequest,
  known: string | null,
): string | null {
  if (parts.length === 0) return null;
  const version = setup[RUNTIME_SETUP.version] ?? known ?? undefined;
  return JSON.stringify(
    parts.map((part): DatedPart => ({ ...part, at: at ?? undefined, version })),
  );
}

/** One at a time, as a large import has no room for them all. `version` is that of a run's Claude Code. */
export function* rowsOf(
  judged: JudgedRequest[],
  version: string | null = null,
): Generator<RequestRow> {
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
      findings: packParts(parts[index] ?? [], one.request, version),
      copy: 0,
      ...gapsOf(one.request),
      ...pricesOf(one),
    };
  }
}
