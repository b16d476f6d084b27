// What the simulator answers a watched client.
import { DISTINCTIVE_CHARACTERS } from '#shared/cache/continuation.ts';
import type { ScriptedReply } from '#shared/run/replies.ts';
import type { Purpose } from '#shared/trace/events.ts';
import type { Responder } from '../../simulator/messages.ts';

/** How many of the latest turns a new session's prompt is searched for. */
const REMEMBERED_TURNS = 20;

/** Each has the form that the runtime expects, or it would ask again. */
const ASIDES: Partial<Record<Purpose, string>> = {
  title: '{"title":"A rehearsal"}',
  suggestion: 'Go on',
  subagent: 'Done.',
  other: '<summary>The conversation so far was a rehearsal.</summary>',
};

/** Takes the conversation's replies off the front of `replies`, and numbers its own after them. */
export function watchResponder(replies: ScriptedReply[]): Responder {
  const turns: { id: string; question: string; answer: string }[] = [];
  let count = 0;
  return ({ id, blocks, question, purpose }) => {
    const aside = ASIDES[purpose];
    if (aside) return { text: aside };
    count += 1;
    // No two are alike, so a rebuilt history shows which conversation it belongs to.
    const reply = replies.shift() ?? { text: `This is reply ${count} of a rehearsal.` };
    const said = blocks.some(({ role }) => role === 'assistant')
      ? []
      : blocks.filter(({ role }) => role === 'user');
    const holds = (text: string): boolean => said.some((block) => block.text.includes(text));
    const quoted = turns.findLast((turn) => holds(turn.answer) && holds(turn.question));

    // A client that sends its history as text wraps each question in a label of its own.
    const asked = question.trim().replace(/^.*[\n:>] ?(?=.)/s, '');
    if (reply.text && reply.text.length >= DISTINCTIVE_CHARACTERS)
      turns.push({ id, question: asked, answer: reply.text });
    turns.splice(0, turns.length - REMEMBERED_TURNS);
    return { ...reply, quotes: quoted?.id };
  };
}
