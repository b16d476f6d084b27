// A Messages API request as the cache sees it: one sequence of blocks.
import { z } from 'zod';
import { estimateTokens } from '#shared/cache/rules.ts';
import { lenient } from '#shared/trace/keep.ts';
import type { Block } from '#shared/trace/prompt.ts';
import { digest } from '../base/digest.ts';

/** About what the service charges for a large picture, whatever the size of its file. */
const MEDIA_TOKENS = 1_500;

export const BILLING_HEADER = 'x-anthropic-billing-header';

const markSchema = z.object({ ttl: z.string().optional() }).nullish();
const partSchema = z.looseObject({ cache_control: markSchema });
type Part = z.infer<typeof partSchema>;
const contentSchema = z.union([
  z.string().transform((text): Part[] => [{ type: 'text', text }]),
  z.array(partSchema),
]);

const outputSchema = lenient(
  z.object({ effort: z.unknown().optional(), format: z.unknown().optional() }),
);

export const requestSchema = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  metadata: lenient(z.object({ user_id: z.string() })),
  thinking: lenient(z.object({ type: z.string(), budget_tokens: z.number().optional() })),
  output_config: outputSchema,
  speed: z.unknown().optional(),
  tool_choice: z.unknown().optional(),
  cache_control: markSchema,
  tools: z.array(partSchema).default([]),
  system: contentSchema.default([]),
  messages: z.array(
    z.object({ role: z.string(), content: contentSchema, output_config: outputSchema }),
  ),
});
export type MessagesRequest = z.infer<typeof requestSchema>;

export interface PromptBlock extends Pick<Block, 'role' | 'kind' | 'tokens' | 'digest'> {
  text: string;
  /** For a tool, the MCP server that offers it. */
  server?: string;
  /** The lifetime that its cache mark asks for. */
  mark: '5m' | '1h' | null;
}

function lifetimeOf(mark: z.infer<typeof markSchema>): PromptBlock['mark'] {
  return mark ? (mark.ttl === '1h' ? '1h' : '5m') : null;
}

export function toBlock(role: string, { cache_control, ...part }: Part): PromptBlock {
  let media = 0;
  const shorten = (_: string, value: unknown): unknown => {
    if ((value as { type?: unknown } | null)?.type !== 'base64') return value;
    media += 1;
    return `[data ${digest(value)}]`;
  };
  // The order of a block's own fields means nothing to the service; that of a tool's input does.
  const fields = (): object =>
    Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => a.localeCompare(b)));
  const text = typeof part.text === 'string' ? part.text : JSON.stringify(fields(), shorten);
  return {
    role,
    kind: typeof part.type === 'string' ? part.type : role,
    text,
    tokens: estimateTokens(text.length) + media * MEDIA_TOKENS,
    digest: digest([role, text]),
    mark: lifetimeOf(cache_control),
    server: role === 'tool' ? /^mcp__(.+?)__/.exec(String(part.name))?.[1] : undefined,
  };
}

/** What is matched beside the blocks, by the first section of the prompt that it invalidates. */
export function settingsOf({
  model,
  speed,
  thinking,
  output_config,
  tool_choice,
  messages,
}: MessagesRequest): Record<'tool' | 'instructions' | 'messages', object> {
  // An effort that is set by a message of the conversation leaves all before that message cached.
  const isEffortInMessages = messages.some(
    (message) => message.role === 'system' && message.output_config?.effort !== undefined,
  );
  return {
    tool: { model },
    instructions: { speed },
    messages: {
      thinking,
      effort: isEffortInMessages ? undefined : output_config?.effort,
      tool_choice,
    },
  };
}

export function blocksOf(request: MessagesRequest): PromptBlock[] {
  const { tools, system, messages, cache_control } = request;
  const settings = JSON.stringify(Object.assign({}, ...Object.values(settingsOf(request))));
  const blocks = [
    { ...toBlock('settings', { text: settings }), tokens: 0 },
    // A deferred tool only enters the prompt once the model has searched for it.
    ...tools.filter((tool) => !tool.defer_loading).map((tool) => toBlock('tool', tool)),
    ...system
      .map((part) => toBlock('instructions', part))
      // This varies between requests that the real service still serves from its cache.
      .filter(({ text }) => !text.startsWith(BILLING_HEADER)),
    ...messages.flatMap(({ role, content }) => content.map((part) => toBlock(role, part))),
  ];
  const last = blocks.at(-1);
  if (last) last.mark ??= lifetimeOf(cache_control);
  return blocks;
}
