import { z } from 'zod';
import { parseJsonInput } from '../base/input.ts';
import { truncate } from '../base/text.ts';

/** Other programs write null for "not set". Either way the field stays absent. */
function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => value ?? undefined, schema.optional());
}

const fields = {
  name: z.string().trim().min(1).max(100),
  command: z.string().trim().min(1).max(4_096),
  args: z.array(z.string().max(16_384)).max(100),
};

export const descriptorSchema = z.object({
  ...fields,
  /** The names of the variables that it was given. Their values are never stored. */
  env: z.array(z.string()).optional(),
  /** True if the agent can report, false if it is known not to, absent if nobody knows. */
  reportsTokenUsage: z.boolean().optional(),
});
export type Descriptor = z.infer<typeof descriptorSchema>;

/** An agent as the operator gives it, with the values of its variables. */
export interface GivenAgent extends Omit<Descriptor, 'env'> {
  env?: Record<string, string>;
}

const variableName = z.string().regex(/^[A-Za-z_]\w{0,99}$/, 'must be a variable’s name');
const variableValue = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const variablesSchema = z.union([
  z.record(variableName, variableValue),
  // ACP's own form. A name alone, as an export has it, takes its value from the environment.
  z
    .array(z.union([variableName, z.object({ name: variableName, value: variableValue })]))
    .transform((list) =>
      Object.fromEntries(
        list.flatMap((one) => (typeof one === 'string' ? [] : [[one.name, one.value]])),
      ),
    ),
]);

const descriptorFileSchema = z.looseObject({
  name: optional(fields.name).optional(),
  command: optional(fields.command).optional(),
  args: optional(fields.args).optional(),
  env: optional(variablesSchema).optional(),
  reportsTokenUsage: optional(z.boolean()).optional(),
});

export const CLAUDE_DESCRIPTOR: Descriptor = {
  name: 'claude-agent-acp',
  command: 'claude-agent-acp',
  args: [],
  reportsTokenUsage: true,
};

export interface DescriptorFile {
  given: Partial<GivenAgent>;
  /** Names the fields that have no effect, if there are any. */
  warning: string | null;
}

export function parseDescriptorFile(text: string): DescriptorFile {
  const entries = Object.entries(parseJsonInput(descriptorFileSchema, text, 'The descriptor'));
  const { known = [], unused = [] } = Object.groupBy(entries, ([name]) =>
    Object.hasOwn(descriptorFileSchema.shape, name) ? 'known' : 'unused',
  );
  const names = truncate(unused.map(([name]) => JSON.stringify(name)).join(', '), 300);
  return {
    given: Object.fromEntries(known.filter(([, value]) => value !== undefined)),
    warning: names ? `These fields of the descriptor are not used: ${names}.` : null,
  };
}

export function withCapability(
  descriptor: Descriptor,
  reportsTokenUsage: boolean | undefined,
): Descriptor {
  const { reportsTokenUsage: _, ...rest } = descriptor;
  return { ...rest, ...(reportsTokenUsage !== undefined && { reportsTokenUsage }) };
}
