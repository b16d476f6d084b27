// What a request's body shows, and what the cache's rules make of it, whoever then answers it.
import type { IncomingHttpHeaders } from 'node:http';
import type { Purpose } from '#shared/trace/events.ts';
import { PromptCache, type Served } from './cache.ts';
import { blocksOf, type MessagesRequest, type PromptBlock } from './prompt.ts';
import { purposeOf } from './purpose.ts';

export interface SeenRequest extends Served {
  session: string | null;
  model: string;
  /** Claude Code's. */
  version: string | null;
  /** How it was started, and by which version of an Agent SDK. */
  entryPoint: string | undefined;
  sdk: string | undefined;
  purpose: Purpose;
  blocks: PromptBlock[];
}

/**
 * The SDK's own Claude Code ends in the same number as the SDK. Any other was installed apart, as was
 * that of a wrapper of the command line which only claims to be the SDK.
 */
function entryPointOf(
  billing: string,
  sdk: string | undefined,
  version: string | null,
): string | undefined {
  const entryPoint = /cc_entrypoint=([\w-]+)/.exec(billing)?.[1];
  const isSdksOwn = sdk !== undefined && sdk.split('.')[2] === version?.split('.')[2];
  return entryPoint === 'sdk-ts' && !isSdksOwn ? 'sdk-cli' : entryPoint;
}

export function seeRequest(
  cache: PromptCache,
  request: MessagesRequest,
  at: number,
  headers: IncomingHttpHeaders = {},
): SeenRequest {
  const blocks = blocksOf(request);
  const billing = String(request.system[0]?.text);
  const sdk = /agent-sdk\/(\d+\.\d+\.\d+)/.exec(headers['user-agent'] ?? '')?.[1];
  const version = /cc_version=(\d+\.\d+\.\d+)/.exec(billing)?.[1] ?? null;
  return {
    ...cache.serve(request, blocks, at),
    session: /session(?:_id":"|_)([\w-]+)/.exec(request.metadata?.user_id ?? '')?.[1] ?? null,
    model: request.model,
    version,
    entryPoint: entryPointOf(billing, sdk, version),
    sdk,
    purpose: purposeOf(request, blocks, 'x-claude-code-agent-id' in headers),
    blocks,
  };
}
