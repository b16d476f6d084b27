// The requests in a set of session files. Each line names its parent, which can be written later or
// in another file, so nothing is linked until all lines are known.
import type { Circumstance, EventOf, Utterance } from '#shared/trace/events.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';
import { laterOf, type SessionAnswer, type SessionFacts, type SessionLine } from './facts.ts';

export interface LinkedRequest {
  event: EventOf<'request'>;
  /** The very answer, of the file that is not a copy. */
  original: SessionAnswer;
}

/** One message, however many files hold it. */
interface Message {
  original: SessionAnswer;
  latest: ApiMessage;
  /** Those of the original. */
  lines: SessionLine[];
  /** Whose files hold it. A forked subagent's begins with a copy of its parent's last message. */
  agents: (string | null)[];
  compactions: number;
  /** A log can know more of these than the session file does. */
  setup: SessionAnswer['setup'];
  claimed: SessionAnswer['claimed'];
}

/** What lies between a message and the one before it. */
interface Approach {
  message: Message;
  sentAt: number | null;
  /** Null where the conversation begins, and undefined where the chain of parents is broken. */
  previous: Message | null | undefined;
  history?: Utterance[];
  purpose?: 'prompt' | 'tool_result';
  signs: Circumstance[];
}

function hasSign(message: Message | undefined, sign: Circumstance): boolean {
  return message !== undefined && message.lines.some((line) => line.sign === sign);
}

function outranks(answer: SessionAnswer, original: SessionAnswer): boolean {
  if (answer.is_copy !== original.is_copy) return !answer.is_copy;
  return answer.agent === null && original.agent !== null;
}

class SessionTree {
  readonly messages = new Map<string | undefined, Message>();
  readonly #lines = new Map<string | null | undefined, SessionLine>();
  /** By the line that each hangs on. */
  readonly #answersTo = new Map<string | null, Message>();

  /** A copied history keeps its messages' ids, and counts once. */
  addAnswers({ answers }: SessionFacts): void {
    for (const answer of answers) {
      const { message: latest, agent, setup, claimed } = answer;
      const known = this.messages.get(latest.id);
      if (!known) {
        this.messages.set(latest.id, {
          original: answer,
          latest,
          lines: [],
          agents: [agent],
          compactions: 0,
          setup,
          claimed,
        });
        continue;
      }
      known.latest = laterOf(known.latest, latest);
      known.agents.push(agent);
      known.setup = { ...setup, ...known.setup };
      known.claimed ??= claimed;
      if (outranks(answer, known.original)) known.original = answer;
    }
  }

  addLines({ answers, lines }: SessionFacts): void {
    const own = new Set(answers);
    // A compaction is put down to the message before it, or else to the file's first.
    let nearest = this.messages.get(answers[0]?.message.id);
    for (const line of lines) {
      const message = this.messages.get(line.answer);
      nearest = message ?? nearest;
      if (message && own.has(message.original)) message.lines.push(line);
      if (this.#lines.has(line.id)) continue;
      this.#lines.set(line.id, line);
      if (message) this.#answersTo.set(line.parent, message);
      // Its boundary and its summary are one compaction.
      if (nearest && line.is_summary && !this.#lines.get(line.parent)?.is_summary)
        nearest.compactions += 1;
    }
  }

  approachTo(message: Message): Approach {
    const first = this.#firstLineOf(message);
    // An answer's own time is that of its end. The request left with the line before it.
    const sentAt = this.#lines.get(first?.parent)?.at ?? first?.at ?? null;
    const approach: Approach = { message, sentAt, previous: null, signs: [] };
    const passed = new Set<SessionLine>();
    let isPastRetry = false;
    for (let id = first?.parent; id; id = this.#lines.get(id)?.parent) {
      const line = this.#lines.get(id);
      if (!line || passed.has(line)) {
        approach.previous = undefined;
        break;
      }
      passed.add(line);
      // After a retry, the next question hangs on the error's line, and the answer stands beside it.
      isPastRetry ||= line.kind === 'api_error' && approach.purpose !== undefined;
      const before =
        this.messages.get(line.answer) ?? (isPastRetry ? this.#answersTo.get(id) : undefined);
      if (before && before !== message) {
        if (before.agents.includes(message.original.agent)) approach.previous = before;
        break;
      }
      if (line.said) approach.history = [{ role: 'assistant', ...line.said }];
      if (line.said || line.kind === 'compaction') break;
      if (line.kind === 'prompt' || line.kind === 'tool_result') approach.purpose ??= line.kind;
      if (line.kind !== 'answer' && line.sign) approach.signs.push(line.sign);
    }
    return approach;
  }

  /** The earliest that does not hang on another line of the same message. */
  #firstLineOf({ lines }: Message): SessionLine | undefined {
    let first: SessionLine | undefined;
    for (const line of lines) {
      if (this.#lines.get(line.parent)?.answer === line.answer) continue;
      if (!first || Number(line.at) < Number(first.at)) first = line;
    }
    return first;
  }
}

/** In the order in which they were sent. */
export function linkRequests(files: SessionFacts[]): LinkedRequest[] {
  const tree = new SessionTree();
  const oldestFirst = files.toSorted((a, b) => a.born_at - b.born_at);
  for (const file of oldestFirst) tree.addAnswers(file);
  for (const file of oldestFirst) tree.addLines(file);
  const approaches = [...tree.messages.values()].map((message) => tree.approachTo(message));
  if (approaches.every(({ sentAt }) => sentAt !== null))
    approaches.sort((a, b) => Number(a.sentAt) - Number(b.sentAt));

  const latest = new Map<string, Message>();
  /** The messages of turns that have thought so far. */
  const thinking = new Set<Message | undefined>();
  /** The messages from a conversation's first thought on. */
  const haveThought = new Set<Message | undefined>();
  return approaches.map((approach) => {
    const { message, history, purpose = 'prompt', signs: after } = approach;
    const { original } = message;
    const conversation = `${original.session} ${original.agent}`;
    const previous =
      approach.previous === undefined ? latest.get(conversation) : (approach.previous ?? undefined);
    latest.set(conversation, message);
    if (hasSign(message, 'thinking') || (purpose === 'tool_result' && thinking.has(previous)))
      thinking.add(message);
    if (hasSign(message, 'thinking') && !haveThought.has(previous)) after.push('thinking_began');
    if (hasSign(message, 'thinking') || haveThought.has(previous)) haveThought.add(message);
    const { compactions, setup, claimed } = message;
    const { is_logged, is_compaction, agent } = original;
    const own = agent === null ? purpose : 'subagent';
    const gaps = compactions > 0 ? { ...original.gaps, compactions } : original.gaps;
    if (hasSign(previous, 'tool_loaded')) after.push('tool_loaded');
    if (purpose === 'prompt' && thinking.has(previous)) after.push('thinking');
    const event: EventOf<'request'> = {
      type: 'request',
      at: approach.sentAt,
      session: original.session,
      purpose: is_compaction ? 'other' : own,
      message: message.latest,
      replies: original.replies,
      transcript: {
        follows: previous?.latest.id ?? null,
        history,
        setup,
        after,
        gaps,
        is_logged,
        is_compaction,
        claimed,
      },
    };
    return { event, original };
  });
}
