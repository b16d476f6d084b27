// What to do about a fault, in the words of each front.

/** The terminal names its flags, and the window its controls. */
export type Front = 'terminal' | 'window';
export type Fix = string | Record<Front, string>;

export function naming(flag: string, control: string, sentence: (name: string) => string): Fix {
  return { terminal: sentence(flag), window: sentence(control) };
}

/** Where the usual fix of a reason would mislead, a fault names one of these in its place. */
export const ADVICE = {
  wait_for_service: 'Try again later, when the service has recovered.',
  start_agent: 'Start its command in a terminal to see why.',
  own_claude_code:
    'A release replaces the adapter, the Agent SDK in node_modules (from Node.js 22.15 on) and the claude on PATH. It cannot replace a bundled SDK, the Python SDK or a fixed path: install that version in the client instead.',
  without_stress: naming(
    'leave out --stress',
    'turn off “Make real life happen”',
    (name) =>
      `Read its output. Under stress the model calls a tool before it answers, which takes two turns. If the client allows only one, offer no tools, or ${name}.`,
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
      `Read its output. A rehearsal has a home folder of its own: if the client needs settings or plug-ins from yours, bring them with ${name}.`,
  ),
} satisfies Record<string, Fix>;
