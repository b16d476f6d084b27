// What to do about a fault, in the words of each front.

/** The terminal names its flags, and the window its controls. */
export type Front = 'terminal' | 'window';
export type Fix = string | Record<Front, string>;

export function naming(flag: string, control: string, sentence: (name: string) => string): Fix {
  return { terminal: sentence(flag), window: sentence(control) };
}

export function fixFor(fix: Fix, front: Front): string {
  return typeof fix === 'string' ? fix : fix[front];
}

/** Where the usual fix of a reason would mislead, a fault names one of these in its place. */
export const ADVICE = {
  wait_for_service: 'Try again later, when the API has recovered.',
  start_agent: 'Run the agent’s command in a terminal to see why.',
  own_claude_code:
    'ACP Qualify can swap in another version of the adapter, of the Agent SDK in node_modules (on Node.js 22.15 or later) and of the claude on PATH. It cannot swap a bundled SDK, the Python SDK or a fixed path, so install that version in the client instead.',
  without_stress: naming(
    'leave out --stress',
    'turn off “Test under stress”',
    (name) =>
      `Read the client’s output. In a stress test the model calls a tool before it answers, which takes two turns. If the client allows only one turn, offer no tools, or ${name}.`,
  ),
  leave_home: naming(
    '--own-programs',
    '“Also run my own MCP servers and hooks”',
    (name) => `Run the client in a project’s folder, or allow the hooks with ${name}.`,
  ),
  copy_files: naming(
    '--copy PATH',
    '“Copy from your home folder” under More options',
    (name) =>
      `Read the client’s output, and check that it ran in your project’s folder. A rehearsal has a temporary home folder: if the client needs settings or plug-ins from your own, copy them in with ${name}.`,
  ),
} satisfies Record<string, Fix>;
