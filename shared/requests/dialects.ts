// The ways in which agents report tokens. Supporting another takes one entry in DIALECTS.
import { keysOf } from '../base/collections.ts';
import type { TokenFields } from '../trace/kept-agent.ts';
import { byCounter, exactSum, type Count, type Counter, type Tokens } from '../trace/tokens.ts';
import { impliedRequests, type Turn } from './connection.ts';
import { unreportedUsage } from './usage.ts';

/** Lower case, without underscores and the closing "tokens". */
const SPELLINGS: Record<Counter | 'total' | 'thought', string[]> = {
  input_tokens: ['input', 'prompt'],
  cache_creation_input_tokens: ['cachedwrite', 'cachewrite', 'cachecreationinput', 'cachecreation'],
  cache_read_input_tokens: ['cachedread', 'cacheread', 'cachereadinput', 'cachedinput', 'cached'],
  output_tokens: ['output', 'completion'],
  total: ['total'],
  thought: ['thought', 'thoughts', 'reasoning', 'reasoningoutput'],
};

export interface Figures {
  tokens: Tokens;
  total: Count;
  /** Nothing says whether the input figure includes the cached tokens. */
  isInputUnsettled: boolean;
}

function ofCall(fields: TokenFields): Figures {
  const find = (what: keyof typeof SPELLINGS): Count => {
    const [, count] =
      Object.entries(fields).find(([name]) =>
        SPELLINGS[what].includes(name.toLowerCase().replace(/_|tokens$/g, '')),
      ) ?? [];
    return typeof count === 'number' ? count : null;
  };
  const tokens = byCounter(find);
  const total = find('total');
  const { input_tokens: input, output_tokens: output } = tokens;
  const cached = (tokens.cache_creation_input_tokens ?? 0) + (tokens.cache_read_input_tokens ?? 0);
  if (input === null || cached === 0 || cached > input) {
    return { tokens, total, isInputUnsettled: false };
  }
  // Agents differ in whether the output figure includes the thoughts.
  const addsUp = (prompt: number): boolean =>
    output !== null && [0, find('thought') ?? 0].some((more) => prompt + output + more === total);
  const [isInside, isBeside] = [addsUp(input), addsUp(input + cached)];
  return {
    tokens: isInside && !isBeside ? { ...tokens, input_tokens: input - cached } : tokens,
    total,
    isInputUnsettled: isInside === isBeside,
  };
}

function sum(calls: Figures[]): Figures {
  return {
    tokens: byCounter((counter) => exactSum(calls.map(({ tokens }) => tokens[counter]))),
    total: exactSum(calls.map(({ total }) => total)),
    isInputUnsettled: calls.some(({ isInputUnsettled }) => isInputUnsettled),
  };
}

export type DialectId = 'claude_sdk' | keyof Turn['token_fields'];

interface Dialect {
  label: string;
  read: (turn: Turn) => Figures;
}

function inFields(label: string, id: keyof Turn['token_fields']): Dialect {
  return { label, read: (turn) => sum([turn.token_fields[id]].flat().map(ofCall)) };
}

/** In order of trust. */
export const DIALECTS: Record<DialectId, Dialect> = {
  claude_sdk: {
    label: 'Claude’s raw SDK messages',
    read: (turn) =>
      sum(
        Array.from({ length: impliedRequests(turn) }, (_, at) => ({
          tokens: turn.answers[at]?.usage ?? unreportedUsage(),
          total: null,
          isInputUnsettled: false,
        })),
      ),
  },
  prompt_response: inFields('PromptResponse.usage', 'prompt_response'),
  result_meta: inFields('_meta.usage of the response', 'result_meta'),
  meta_quota: inFields('_meta.quota', 'meta_quota'),
  chunk_meta: inFields('_meta.usage of message chunks', 'chunk_meta'),
  usage_update: inFields('usage_update fields', 'usage_update'),
};

function isEmpty({ tokens, total }: Figures): boolean {
  return [...Object.values(tokens), total].every((count) => count === null);
}

/** An answer cannot cost nothing, so these are an agent's placeholders. */
export function isAllZero(figures: Figures): boolean {
  return (
    !isEmpty(figures) && [...Object.values(figures.tokens), figures.total].every((count) => !count)
  );
}

export function isCompleted({ stop_reason }: Turn): boolean {
  return stop_reason !== null && stop_reason !== 'cancelled';
}

interface Reported {
  source: DialectId;
  figures: Figures;
}

/** After a cancel, the adapter gives zeros for all but its raw messages. */
export function reportedFigures(turn: Turn): Reported[] {
  return keysOf(DIALECTS)
    .filter((source) => isCompleted(turn) || source === 'claude_sdk')
    .map((source) => ({ source, figures: DIALECTS[source].read(turn) }))
    .filter(({ figures }) => !isEmpty(figures));
}

/** Where raw messages come, only they count: the adapter turns a missing counter into 0. */
export function trustedFigures(turn: Turn): Reported | undefined {
  const isRaw = turn.requests_begun > 0 || turn.answers.length > 0;
  const trusted = reportedFigures(turn).filter(({ source }) => !isRaw || source === 'claude_sdk');
  return trusted.find(({ figures }) => !isAllZero(figures)) ?? trusted[0];
}
