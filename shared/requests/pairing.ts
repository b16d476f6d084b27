// The runtime's log does not say which response answers which request, so that is worked out.
import { baseModel } from '../base/models.ts';
import { blocksIn, tokensOfBlocks, type Prompt } from '../trace/prompt.ts';
import { cachedBy, promptTotal } from '../trace/tokens.ts';
import type { Answer } from './connection.ts';
import { isMainConversation, lastWordsIn, type Departure } from './request.ts';
import { unreportedUsage, type RequestUsage } from './usage.ts';

const sizes = new WeakMap<Prompt, number>();

function sizeOf(prompt: Prompt): number {
  const size = sizes.get(prompt) ?? tokensOfBlocks(blocksIn(prompt));
  sizes.set(prompt, size);
  return size;
}

/** A prompt's last answer, and what was said just before that answer. */
function lastExchange(prompt: Prompt): { reply?: string; question?: string } {
  const said = lastWordsIn(prompt);
  const at = said.findIndex(({ role }) => role === 'assistant');
  const question = at < 0 ? undefined : said.slice(at).find(({ role }) => role === 'user');
  return { reply: said[at]?.fingerprint, question: question?.fingerprint };
}

/** Departures that have no answer yet. They come up as the answers do, in the order of the trace. */
class Unanswered {
  /** Those that left before the latest answer. */
  readonly earlier: Departure[] = [];
  /** The last comes up first. */
  readonly #later: Departure[];

  constructor(departures: Departure[]) {
    this.#later = departures.toReversed();
  }

  advanceTo({ order }: Answer): void {
    while (Number(this.#later.at(-1)?.order) < order) this.earlier.push(...this.#later.splice(-1));
  }

  take(index: number): Departure | undefined {
    return index < 0 ? undefined : this.earlier.splice(index, 1)[0];
  }

  takeNextToLeave(): Departure | undefined {
    return this.#later.pop();
  }
}

/** The main conversation sends one request at a time, and the stream marks its answers. */
function takeMain(answer: Answer, open: Unanswered): Departure | undefined {
  const inSession = open.earlier.findLastIndex(
    ({ origin }) => origin?.session === answer.streamed?.session,
  );
  // Claude Code does not wait for a request's file, which can come just after the answer.
  return open.take(inSession) ?? open.earlier.pop() ?? open.takeNextToLeave();
}

/** Titles, suggestions and subagents run side by side. Lower is likelier. */
function distanceRule(
  departures: Departure[],
  answers: Answer[],
): (answer: Answer, to: Departure) => number {
  const exchanges = departures.flatMap(({ prompt }) => (prompt ? lastExchange(prompt) : []));
  const questions = new Map(exchanges.map(({ reply, question }) => [reply, question]));
  const byReply = new Map(
    answers.flatMap((answer) => answer.replies.map((reply) => [reply, answer])),
  );
  const isStreaming = answers.some(({ streamed }) => streamed);
  const counted = (answer: Answer | undefined): RequestUsage =>
    answer?.usage ?? answer?.logged ?? unreportedUsage();

  return (answer, { prompt, model, purpose }) => {
    if (!prompt) return Infinity;
    const usage = counted(answer);
    const question = lastWordsIn(prompt)[0]?.fingerprint;
    const before = counted(byReply.get(lastExchange(prompt).reply ?? ''));
    const signsAgainst: [boolean, number][] = [
      [baseModel(model ?? '') !== baseModel(usage.model ?? ''), 8],
      [
        answer.streamed ? purpose !== 'subagent' : isStreaming && isMainConversation({ purpose }),
        8,
      ],
      // A later prompt shows what this answer followed.
      [!answer.replies.some((reply) => questions.get(reply) === question), 2],
      // A hit reads just what the answer before it left.
      [usage.cache_read_input_tokens !== (cachedBy(before) ?? NaN), 1],
    ];
    const misfit = Math.abs(Math.log((promptTotal(usage) || 1) / (sizeOf(prompt) || 1)));
    return signsAgainst.reduce((sum, [applies, weight]) => sum + Number(applies) * weight, misfit);
  };
}

/** For the requests and the answers of one adapter. */
export function pairAnswers(departures: Departure[], answers: Answer[]): Map<Departure, Answer> {
  const pairs = new Map<Departure, Answer>();
  const distance = distanceRule(departures, answers);
  const isMain = ({ streamed }: Answer): boolean => streamed?.agent === null;
  const logged = departures.filter(({ prompt }) => prompt);
  const lost = departures.filter(({ is_body_lost }) => is_body_lost);

  function pair(own: Answer[], open: Unanswered, take: typeof takeMain): void {
    for (const answer of own) {
      open.advanceTo(answer);
      const departure = take(answer, open) ?? lost.shift();
      if (departure) pairs.set(departure, answer);
    }
  }

  function takeNearest(answer: Answer, open: Unanswered): Departure | undefined {
    const distances = open.earlier.map((departure) => distance(answer, departure));
    return open.take(distances.lastIndexOf(Math.min(...distances)));
  }

  pair(answers.filter(isMain), new Unanswered(logged.filter(isMainConversation)), takeMain);
  const left = new Unanswered(logged.filter((departure) => !pairs.has(departure)));
  pair(
    answers.filter((answer) => !isMain(answer)),
    left,
    takeNearest,
  );
  return pairs;
}
