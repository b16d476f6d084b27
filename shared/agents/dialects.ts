// The ways in which agents report tokens. Supporting another takes one entry in DIALECTS.
import { requestsOf, type Session, type Turn } from '../usage/session.ts';
import { byCounter, exactSum, type Counter, type Tokens } from '../usage/tokens.ts';
import type { TokenFields } from '../wire/agent-message.ts';

/** Lower case, without underscores and the closing "tokens". */
const SPELLINGS: Record<Counter, string[]> = {
  input_tokens: ['input', 'prompt'],
  cache_creation_input_tokens: ['cachedwrite', 'cachewrite', 'cachecreationinput', 'cachecreation'],
  cache_read_input_tokens: ['cachedread', 'cacheread', 'cachereadinput', 'cachedinput'],
  output_tokens: ['output', 'completion'],
};

function fromFields(fields: TokenFields): Tokens {
  const stem = (name: string): string => name.toLowerCase().replace(/_|tokens$/g, '');
  return byCounter(
    (counter) =>
      Object.entries(fields).find(([name]) => SPELLINGS[counter].includes(stem(name)))?.[1] ?? null,
  );
}

export type DialectId = 'claude_sdk' | keyof Turn['token_fields'];

interface Dialect {
  label: string;
  read: (turn: Turn, session: Session) => Tokens;
}

/** In order of trust. */
export const DIALECTS: Record<DialectId, Dialect> = {
  claude_sdk: {
    label: 'Claude’s raw SDK messages',
    read: (turn, session) =>
      byCounter((counter) =>
        exactSum(requestsOf(session, turn).map((request) => request[counter])),
      ),
  },
  prompt_response: {
    label: 'PromptResponse.usage',
    read: (turn) => fromFields(turn.token_fields.prompt_response),
  },
  meta_quota: { label: '_meta.quota', read: (turn) => fromFields(turn.token_fields.meta_quota) },
  usage_update: {
    label: 'usage_update fields',
    read: (turn) => fromFields(turn.token_fields.usage_update),
  },
};
