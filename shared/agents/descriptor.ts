import { z } from 'zod';
import { parseJsonInput } from '../input.ts';

/** Other programs write null for "not set". Either way the field stays absent. */
function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => value ?? undefined, schema.optional());
}

const fields = {
  name: z.string().trim().min(1).max(100),
  command: z.string().trim().min(1).max(4_096),
  args: z.array(z.string().max(16_384)).max(100),
};

/** `reportsTokenUsage`: true if the agent can report, false if known not to, absent if nobody knows. */
export const descriptorSchema = z.object({ ...fields, reportsTokenUsage: z.boolean().optional() });
export type Descriptor = z.infer<typeof descriptorSchema>;

const descriptorFileSchema = z.object({
  name: optional(fields.name).optional(),
  command: optional(fields.command).optional(),
  args: optional(fields.args).optional(),
  reportsTokenUsage: optional(z.boolean()).optional(),
});

export const CLAUDE_DESCRIPTOR: Descriptor = {
  name: 'claude-agent-acp',
  command: 'claude-agent-acp',
  args: [],
  reportsTokenUsage: true,
};

export function parseDescriptorFile(text: string): Partial<Descriptor> {
  const parsed = parseJsonInput(descriptorFileSchema, text, 'The descriptor');
  return Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== undefined));
}

export function withCapability(
  { name, command, args }: Descriptor,
  reportsTokenUsage: boolean | undefined,
): Descriptor {
  return { name, command, args, ...(reportsTokenUsage !== undefined && { reportsTokenUsage }) };
}
