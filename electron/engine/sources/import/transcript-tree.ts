// The requests in Claude Code's session files. Each line names its parent, which can be written
// later or in another file, so nothing is linked until all lines are known.
import type { ClientKind } from '#shared/audit/session-file.ts';
import type { Circumstance, Purpose, Utterance } from '#shared/trace/events.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';

/** All that is kept of a line. */
export interface LineNode {
  uuid: string;
  parent: string | null;
  at: number | null;
  kind: 'prompt' | 'tool_result' | 'answer' | 'made_up' | 'compaction' | 'api_error' | 'other';
  sign?: Circumstance;
  /** The fingerprint of an answer's words. */
  said?: Utterance;
  answer?: TranscriptAnswer;
}

export interface TranscriptAnswer {
  message: ApiMessage;
  session: string;
  client: ClientKind;
  /** Null in the main conversation. */
  agent: string | null;
  setup: Record<string, string>;
}

export interface TranscriptRequest extends TranscriptAnswer {
  at: number | null;
  purpose: Purpose;
  replies: string[];
  follows: string | null;
  history?: Utterance[];
  after: Circumstance[];
}

interface Message extends TranscriptAnswer {
  lines: LineNode[];
}

interface Way {
  /** Undefined where the chain of parents is broken. */
  previous: Message | null | undefined;
  history?: Utterance[];
  purpose?: 'prompt' | 'tool_result';
  signs: Circumstance[];
}

function outputOf({ message }: TranscriptAnswer): number {
  return Number(message.usage?.output_tokens) || 0;
}

export class TranscriptTree {
  readonly #lines = new Map<string, LineNode>();
  readonly #messages = new Map<string, Message>();
  /** By the line that each hangs on. */
  readonly #answersTo = new Map<string | null, Message>();

  /** A copied history keeps its ids, and counts once. */
  add(line: LineNode): void {
    if (this.#lines.has(line.uuid)) return;
    this.#lines.set(line.uuid, line);
    const { answer } = line;
    if (!answer) return;
    const message = this.#messages.get(answer.message.id) ?? { ...answer, lines: [] };
    // A message spans several lines, of which only the last may have the final output count.
    if (outputOf(answer) >= outputOf(message)) message.message = answer.message;
    message.lines.push(line);
    this.#messages.set(answer.message.id, message);
    this.#answersTo.set(line.parent, message);
  }

  /** In the order in which they were sent. */
  requests(): TranscriptRequest[] {
    const timed = [...this.#messages.values()].map((message) => {
      const way = this.#wayBack(message);
      return { message, ...way, at: this.#sentAt(message) };
    });
    if (timed.every(({ at }) => at !== null)) timed.sort((a, b) => Number(a.at) - Number(b.at));
    const latest = new Map<string, Message>();
    /** The messages of turns that have thought so far. */
    const thinking = new Set<Message | null | undefined>();
    return timed.map(({ message, at, history, signs, purpose = 'prompt', ...way }) => {
      const { lines, ...answer } = message;
      const conversation = `${answer.session} ${answer.agent}`;
      const previous = way.previous === undefined ? latest.get(conversation) : way.previous;
      latest.set(conversation, message);
      const own = (of: Message | null | undefined, sign: Circumstance): boolean =>
        Boolean(of?.lines.some((line) => line.sign === sign));
      if (own(message, 'thinking') || (purpose === 'tool_result' && thinking.has(previous)))
        thinking.add(message);
      return {
        ...answer,
        at,
        purpose: answer.agent === null ? purpose : 'subagent',
        replies: lines.flatMap(({ said }) => said?.fingerprint ?? []),
        follows: previous?.message.id ?? null,
        history,
        after: [
          ...signs,
          ...(own(previous, 'tool_loaded') ? (['tool_loaded'] as const) : []),
          ...(purpose === 'prompt' && thinking.has(previous) ? (['thinking'] as const) : []),
        ],
      };
    });
  }

  /** The earliest that does not hang on another line of the same message. */
  #firstLine({ lines, message }: Message): LineNode | undefined {
    const starts = lines.filter(
      ({ parent }) => this.#lines.get(parent ?? '')?.answer?.message.id !== message.id,
    );
    return starts.toSorted((a, b) => Number(a.at) - Number(b.at))[0];
  }

  /** An answer's own time is that of its end. The request left with the line before it. */
  #sentAt(message: Message): number | null {
    const first = this.#firstLine(message);
    return this.#lines.get(first?.parent ?? '')?.at ?? first?.at ?? null;
  }

  #wayBack(message: Message): Way {
    const way: Way = { previous: null, signs: [] };
    const passed = new Set<LineNode>();
    let isPastRetry = false;
    for (let id = this.#firstLine(message)?.parent; id;) {
      const line = this.#lines.get(id);
      if (!line || passed.has(line)) return { ...way, previous: undefined };
      passed.add(line);
      // After a retry, the next question hangs on the error's line, and the answer stands beside it.
      isPastRetry ||= line.kind === 'api_error' && way.purpose !== undefined;
      const answer = line.answer
        ? this.#messages.get(line.answer.message.id)
        : isPastRetry && this.#answersTo.get(id);
      if (answer && answer !== message)
        return { ...way, previous: answer.agent === message.agent ? answer : null };
      if (line.kind === 'compaction') return way;
      if (line.kind === 'made_up' && line.said) return { ...way, history: [line.said] };
      if (line.kind === 'prompt' || line.kind === 'tool_result') way.purpose ??= line.kind;
      if (line.sign === 'interrupted') way.signs.push(line.sign);
      id = line.parent;
    }
    return way;
  }
}
