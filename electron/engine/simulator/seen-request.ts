// What a request's body shows, and what the cache's rules make of it, whoever then answers it.
import type { Purpose } from '#shared/trace/events.ts';
import { PromptCache, type Served } from './cache.ts';
import { blocksOf, type MessagesRequest, type PromptBlock } from './prompt.ts';
import { purposeOf } from './purpose.ts';

export interface SeenRequest extends Served {
  session: string | null;
  model: string;
  /** Claude Code's. */
  version: string | null;
  purpose: Purpose;
  blocks: PromptBlock[];
}

export function seeRequest(
  cache: PromptCache,
  request: MessagesRequest,
  at: number,
  hasAgentHeader = false,
): SeenRequest {
  const blocks = blocksOf(request);
  return {
    ...cache.serve(request, blocks, at),
    session: /session(?:_id":"|_)([\w-]+)/.exec(request.metadata?.user_id ?? '')?.[1] ?? null,
    model: request.model,
    version: /cc_version=(\d+\.\d+\.\d+)/.exec(String(request.system[0]?.text))?.[1] ?? null,
    purpose: purposeOf(request, blocks, hasAgentHeader),
    blocks,
  };
}
