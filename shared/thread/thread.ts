import type { ThreadOptions } from './options.ts';

/** As in the Messages API. */
export interface ContentBlock {
  type: string;
  [field: string]: unknown;
}
export type Content = string | ContentBlock[];

export interface ThreadMessage {
  role: 'user' | 'assistant';
  content: Content;
}

export interface Tool {
  name: string;
  description?: string;
  input_schema: { type: 'object' };
}

/** The conversation that every case sends. */
export interface Thread {
  system: string;
  history: ThreadMessage[];
  prompt: Content;
  /** Null if the answer is not checked. */
  expected: string | null;
  tools?: Tool[];
  options?: ThreadOptions;
  /** Asked unless the operator names another. */
  model?: string;
  /** What its file holds that no request gets. */
  unapplied?: string[];
}

export function contentBlocks(content: Content): ContentBlock[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export function holds({ content }: ThreadMessage, type: string): boolean {
  return contentBlocks(content).some((block) => block.type === type);
}

/** The words alone. */
export function textOf(content: Content): string {
  return contentBlocks(content)
    .map(({ text }) => text)
    .filter((text) => typeof text === 'string')
    .join('\n\n');
}

/** A tool result's own blocks stand in its place. */
function innerBlocks(content: Content): ContentBlock[] {
  return contentBlocks(content).flatMap((block) =>
    block.type === 'tool_result' ? innerBlocks((block.content ?? []) as Content) : block,
  );
}

function isMedia({ type }: ContentBlock): boolean {
  return type === 'image' || type === 'document';
}

function asText(block: ContentBlock): string {
  const words = block.text ?? block.thinking;
  return typeof words === 'string' ? words : isMedia(block) ? '' : JSON.stringify(block);
}

/** What the operator is shown of a thread before agreeing to send it. */
export interface ThreadOutline extends Pick<
  Thread,
  'expected' | 'options' | 'model' | 'unapplied'
> {
  characters: number;
  /** Images and documents, whose cost has nothing to do with their length. */
  media: number;
  tools: number;
}

export function outlineOf({ system, history, prompt, tools = [], ...rest }: Thread): ThreadOutline {
  const blocks = [...history.map(({ content }) => content), prompt].flatMap(innerBlocks);
  const texts = [system, ...blocks.map(asText), ...tools.map((tool) => JSON.stringify(tool))];
  return {
    ...rest,
    characters: texts.reduce((sum, text) => sum + text.length, 0),
    media: blocks.filter(isMedia).length,
    tools: tools.length,
  };
}

/** What a thread's digest is taken of. Recordings hold that digest, so this form cannot change. */
export function identityOf({ system, history, prompt, expected, tools, options }: Thread): object {
  const messages = history.map(({ role, content }) => ({ role, text: content }));
  return { system, history: messages, prompt, expected, tools, options };
}

/** The tag leads the system prompt, so that no earlier run can have warmed any of it. */
export function taggedSystemPrompt({ system }: Thread, tag: string): string {
  return `Run tag: ${tag}\n\n${system}`;
}

export const ACKNOWLEDGE = 'Reply with the single word OK.';

/**
 * The history as two real prompts. A native session can only be built from turns that the model
 * answers, and these keep its answers short.
 */
export function warmupPrompts({ history }: Thread): string[] {
  const half = history.length / 2;
  return [history.slice(0, half), history.slice(half)].map((part, index) =>
    [
      `Here is part ${index + 1} of 2 of our earlier conversation.`,
      ...part.map(({ role, content }) => `${role}: ${innerBlocks(content).map(asText).join('\n')}`),
      ACKNOWLEDGE,
    ].join('\n\n'),
  );
}

/** The question again, with a line of its own at the end. */
export function promptEndingIn({ prompt }: Thread, line: string): Content {
  return typeof prompt === 'string' ? `${prompt}\n\n${line}` : [...prompt, ...contentBlocks(line)];
}
