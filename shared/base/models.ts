import { z } from 'zod';

export const MODEL_NAME = /^[a-z0-9<][\w.:/[\]<>-]{0,99}$/i;

/** A context-size or date suffix does not make another model. */
export function baseModel(model: string): string {
  return model
    .toLowerCase()
    .replace(/\[\w+\]$/, '')
    .replace(/-(?:\d{8}|latest)$/, '');
}

/** The runtime sends thinking to these whatever the options say. */
export function alwaysThinks(model: string): boolean {
  return /fable|-5-5\b/i.test(model);
}

/** Claude Code can be pointed at another vendor's models, which use none of the plan. */
export function isOtherVendors(model: string | null): boolean {
  return model !== null && !/claude|anthropic|opus|sonnet|haiku|fable|mythos|^arn:/i.test(model);
}

export const DEFAULT_MODEL = 'claude-opus-5';

export const modelSchema = z
  .string()
  .trim()
  .regex(MODEL_NAME, `must be a model name, such as ${DEFAULT_MODEL}`);
