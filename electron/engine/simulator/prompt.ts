// A Messages API request as the cache sees it: one sequence of blocks.
import { z } from 'zod';

const partSchema = z.looseObject({
  cache_control: z.object({ ttl: z.string().optional() }).nullish(),
});

const contentSchema = z.union([
  z.string().transform((text): z.infer<typeof partSchema>[] => [{ type: 'text', text }]),
  z.array(partSchema),
]);

export const requestSchema = z.object({
  model: z.string(),
  thinking: z.unknown().optional(),
  tools: z.array(partSchema).default([]),
  system: contentSchema.default([]),
  messages: z.array(z.object({ role: z.string(), content: contentSchema })),
});
export type MessagesRequest = z.infer<typeof requestSchema>;

export interface Block {
  role: string;
  text: string;
  /** The lifetime that its cache mark asks for. */
  mark: '5m' | '1h' | null;
}

function toBlock(role: string, { cache_control, ...part }: z.infer<typeof partSchema>): Block {
  return {
    role,
    text: typeof part.text === 'string' ? part.text : JSON.stringify(part),
    mark: cache_control ? (cache_control.ttl === '1h' ? '1h' : '5m') : null,
  };
}

export function blocksOf({ model, thinking, tools, system, messages }: MessagesRequest): Block[] {
  return [
    // The model and the thinking settings are part of every match.
    { role: 'settings', text: JSON.stringify({ model, thinking }), mark: null },
    ...tools.map((tool) => toBlock('tool', tool)),
    ...system
      .map((part) => toBlock('instructions', part))
      // This varies between requests that the real service still serves from its cache.
      .filter(({ text }) => !text.startsWith('x-anthropic-billing-header')),
    ...messages.flatMap(({ role, content }) => content.map((part) => toBlock(role, part))),
  ];
}
