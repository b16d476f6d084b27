// What the simulator answers a watched client.
import type { Fault } from '#shared/messages/fault.ts';
import type { ScriptedReply } from '#shared/run/replies.ts';
import type { Purpose } from '#shared/trace/events.ts';
import { labelOf } from '#shared/trace/prompt.ts';
import { randomId } from '../../base/digest.ts';
import type { Asked, Responder } from '../../simulator/messages.ts';

/** Each has the form that the runtime expects, or it would ask again. */
const ASIDES: Partial<Record<Purpose, string>> = {
  title: '{"title":"A rehearsal"}',
  suggestion: 'Go on',
  subagent: 'Done.',
};

/** It matches REPLY_MARK. */
function newMark(): string {
  return `zq${randomId()}`;
}

function toolFault({ tool, calls = [] }: ScriptedReply, { tools, blocks }: Asked): Fault | null {
  // Tools that wait for a search are only listed, one on each line of Claude Code's context.
  const isListed = (name: string): boolean =>
    blocks.some(
      ({ role, text }) => labelOf(role, text) === 'context' && text.split('\n').includes(name),
    );
  const called = tool ? [tool] : calls.map((call) => call.tool);
  const missing = called.find((name) => !tools.includes(name) && !isListed(name));
  if (missing === undefined) return null;
  return {
    code: 'tool_not_offered',
    detail: `The reply calls ${missing}. The available tools are: ${tools.join(', ') || 'none'}`,
  };
}

/** Each only reads, and only in the working folder, where Claude Code asks for no permission. */
const HARMLESS_CALLS = [
  { tool: 'Read', input: { file_path: 'README.md', limit: 3 } },
  { tool: 'Glob', input: { pattern: 'README*' } },
  { tool: 'Grep', input: { pattern: '^#', glob: 'README.md', head_limit: 3 } },
];

interface ResponderOptions {
  onFault?: (fault: Fault) => void;
  /** Once the replies have run out, the model calls a tool before each answer. */
  callsTools?: boolean;
}

/** Takes the conversation's replies off the front of `replies`, and numbers its own after them. */
export function watchResponder(
  replies: ScriptedReply[],
  { onFault, callsTools }: ResponderOptions = {},
): Responder {
  let count = 0;
  return (asked) => {
    const { purpose, mayThink } = asked;
    // A summary that was the same as the last would hide that a second compaction had happened.
    if (purpose === 'other')
      return { text: `<summary>The conversation so far was a rehearsal (${newMark()}).</summary>` };
    const aside = ASIDES[purpose];
    if (aside) return { text: aside };
    count += 1;
    const scripted = replies.shift();
    const fault = scripted && toolFault(scripted, asked);
    if (fault) onFault?.(fault);
    else if (scripted) return scripted;
    const thinking = mayThink ? `This is thought ${count}.` : undefined;
    const call = HARMLESS_CALLS.find(({ tool }) => asked.tools.includes(tool));
    if (callsTools && call && purpose === 'prompt') return { thinking, ...call };
    // The mark comes first, so that a history shows whose it is even when it is cut short.
    const text = `(${newMark()}) This is reply ${count} of a rehearsal.`;
    return { thinking, text };
  };
}
