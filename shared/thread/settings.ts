// Everything in a thread file but its messages: the system prompt, the tools and the options.
import { z } from 'zod';
import { parseInput } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { modelSchema } from '../base/models.ts';
import { MessageReader, THREAD_FILE, refuse, withoutNulls } from './messages.ts';
import {
  effortSchema,
  guardedOptions,
  outputLimitSchema,
  thinkingSchema,
  variablesSchema,
  type ThreadOptions,
} from './options.ts';
import { GUARDS, OUTPUT_VARIABLE } from './session-options.ts';
import { contentBlocks, textOf, type Thread, type Tool } from './thread.ts';

const shared = {
  model: modelSchema.optional(),
  thinking: thinkingSchema.optional(),
  effort: effortSchema.optional(),
  max_tokens: outputLimitSchema.optional(),
};

const optionsSchema = z.looseObject({
  ...shared,
  ...guardedOptions(GUARDS.options),
  env: variablesSchema(GUARDS.env).optional(),
  systemPrompt: z
    .strictObject({
      type: z.literal('preset').optional(),
      preset: z.literal('claude_code'),
      append: z.string().optional(),
    })
    .optional(),
});

const outputSchema = z.looseObject({ effort: shared.effort });

const settingsSchema = z.looseObject({
  ...shared,
  ...guardedOptions(GUARDS.options),
  system: z.unknown().optional(),
  output_config: outputSchema.optional(),
  options: optionsSchema.optional(),
  tools: z.array(z.unknown()).max(LIMITS.threadTools).optional(),
});

const objectSchema = z.looseObject({ type: z.literal('object') });
const toolSchema = z.looseObject({
  name: z.string().regex(/^[\w-]{1,128}$/, 'can hold only letters, digits, _ and -'),
  description: z.string().optional(),
  input_schema: objectSchema.optional(),
  // MCP's spelling.
  inputSchema: objectSchema.optional(),
});

function readTools(values: unknown[], reader: MessageReader): Tool[] {
  const names = new Set<string>();
  return values.flatMap((value, index) => {
    const { name, description, input_schema, inputSchema, ...rest } = parseInput(
      toolSchema,
      withoutNulls(value),
      THREAD_FILE,
      ['tools', index],
    );
    if (names.has(name)) refuse(`tools[${index}].name`, 'is already the name of an earlier tool');
    names.add(name);
    const schema = input_schema ?? inputSchema;
    if (schema) reader.note('tools[].', rest);
    else reader.unapplied.add(`tools[${index}], which has no input schema`);
    return schema ? { name, description, input_schema: schema } : [];
  });
}

function readSystem(value: unknown, reader: MessageReader): string {
  if (value === undefined || (value as { length?: number }).length === 0) return '';
  const blocks = contentBlocks(reader.content(value, 'system'));
  if (blocks.some(({ type }) => type !== 'text')) refuse('system', 'can hold only text');
  const text = textOf(blocks);
  // The runtime writes its own.
  const own = text.replace(/^x-anthropic-billing-header:.*\n*/, '');
  if (own !== text) reader.unapplied.add('the billing header in system');
  return own;
}

/** The one value that the file gives, wherever it does. */
function agreed<T>(name: string, ...values: (T | undefined)[]): T | undefined {
  const given = values.filter((value) => value !== undefined);
  if (new Set(given.map((value) => JSON.stringify(value))).size > 1)
    refuse(name, 'is given twice, with different values');
  return given[0];
}

/** The fields that `schema` does not know. */
function strangersTo(schema: z.ZodObject, fields: object = {}): object {
  return Object.fromEntries(
    Object.entries(fields).filter(([name]) => !Object.hasOwn(schema.shape, name)),
  );
}

export function readSettings(
  file: object,
  reader: MessageReader,
): Pick<Thread, 'system' | 'tools' | 'options' | 'model'> {
  const given = parseInput(settingsSchema, file, THREAD_FILE);
  const { options: nested, output_config: output } = given;
  reader.note('', strangersTo(settingsSchema, given));
  reader.note('output_config.', strangersTo(outputSchema, output));
  reader.note('options.', strangersTo(optionsSchema, nested));

  const { [OUTPUT_VARIABLE]: variable, ...env } = nested?.env ?? {};
  const limit = parseInput(shared.max_tokens, variable, `${THREAD_FILE}: ${OUTPUT_VARIABLE}`);
  const options: ThreadOptions = {
    thinking: agreed('thinking', given.thinking, nested?.thinking),
    effort: agreed('effort', given.effort, output?.effort, nested?.effort),
    max_tokens: agreed('max_tokens', given.max_tokens, nested?.max_tokens, limit),
    env: Object.keys(env).length > 0 ? env : undefined,
    preset: nested?.systemPrompt && true,
  };
  const tools = readTools(given.tools ?? [], reader);
  return {
    system: [readSystem(given.system, reader), nested?.systemPrompt?.append]
      .filter(Boolean)
      .join('\n\n'),
    tools: tools.length > 0 ? tools : undefined,
    options: Object.values(options).some((value) => value !== undefined) ? options : undefined,
    model: agreed('model', given.model, nested?.model),
  };
}
