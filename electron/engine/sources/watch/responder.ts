// What the simulator answers a watched client.
import type { ScriptedReply } from '#shared/run/replies.ts';
import type { Purpose } from '#shared/trace/events.ts';
import type { Responder } from '../../simulator/messages.ts';

/** Each has the form that the runtime expects, or it would ask again. */
const ASIDES: Partial<Record<Purpose, string>> = {
  title: '{"title":"A rehearsal"}',
  suggestion: 'Go on',
  subagent: 'Done.',
  other: '<summary>The conversation so far was a rehearsal.</summary>',
};

/** Takes the conversation's replies off the front of `replies`, and numbers its own after them. */
export function watchResponder(replies: ScriptedReply[]): Responder {
  let count = 0;
  return ({ purpose, mayThink }) => {
    const aside = ASIDES[purpose];
    if (aside) return { text: aside };
    count += 1;
    // No two are alike, so a rebuilt history shows which conversation it belongs to.
    const text = `This is reply ${count} of a rehearsal.`;
    return (
      replies.shift() ?? { thinking: mayThink ? `This is thought ${count}.` : undefined, text }
    );
  };
}
