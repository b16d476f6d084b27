export interface ThreadMessage {
  role: 'user' | 'assistant';
  text: string;
}

/** The conversation that every case sends. */
export interface Thread {
  system: string;
  history: ThreadMessage[];
  prompt: string;
  expected: string;
}

export function threadCharacters({ system, history, prompt }: Thread): number {
  return history.reduce((sum, { text }) => sum + text.length, system.length + prompt.length);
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
      ...part.map(({ role, text }) => `${role}: ${text}`),
      ACKNOWLEDGE,
    ].join('\n\n'),
  );
}
