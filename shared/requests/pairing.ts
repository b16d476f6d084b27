// Which response in Claude Code's log answers which request. Newer releases keep an index that
// says so. Otherwise it is worked out, and a pair that could as well be another is marked.
import { baseModel } from '../base/models.ts';
import { blocksIn, isSamePrompt, tokensOfBlocks, type Prompt } from '../trace/prompt.ts';
import { cachedBy, promptTotal } from '../trace/tokens.ts';
import type { Answer } from './connection.ts';
import { isMainConversation, lastWordsIn, type Departure } from './request.ts';
import { unreportedUsage, type RequestUsage } from './usage.ts';

/** Text differs in density, so sizes within a fifth of each other tell two prompts apart by chance only. */
const CLEAR_LEAD = 0.2;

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

function counted(answer: Answer | undefined): RequestUsage {
  return answer?.usage ?? answer?.logged ?? unreportedUsage();
}

/** How many tokens the service counts for each one of our estimate, in the pairs that are certain. */
function densityIn(pairs: Map<Departure, Answer>): number {
  let [service, estimate] = [0, 0];
  for (const [{ prompt }, answer] of pairs) {
    const tokens = promptTotal(counted(answer));
    if (!prompt || !tokens) continue;
    service += tokens;
    estimate += sizeOf(prompt);
  }
  return estimate > 0 ? service / estimate : 1;
}

/** Titles, suggestions and subagents run side by side. Lower is likelier. */
function distanceRule(
  departures: Departure[],
  answers: Answer[],
  density: number,
): (answer: Answer, to: Departure) => number {
  const exchanges = departures.flatMap(({ prompt }) => (prompt ? lastExchange(prompt) : []));
  const questions = new Map(exchanges.map(({ reply, question }) => [reply, question]));
  const byReply = new Map(
    answers.flatMap((answer) => answer.replies.map((reply) => [reply, answer])),
  );
  const isStreaming = answers.some(({ streamed }) => streamed);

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
    const misfit = Math.abs(Math.log((promptTotal(usage) || 1) / (density * sizeOf(prompt) || 1)));
    return signsAgainst.reduce((sum, [applies, weight]) => sum + Number(applies) * weight, misfit);
  };
}

export interface Pairing {
  pairs: Map<Departure, Answer>;
  doubtful: Set<Departure>;
}

function indexedPairs(
  departures: Departure[],
  answers: Answer[],
  index: Map<string, string>,
): Map<Departure, Answer> {
  const byFile = new Map(departures.map((departure) => [departure.log_file, departure]));
  const pairs = new Map<Departure, Answer>();
  for (const answer of answers) {
    const departure = index.has(answer.id) && byFile.get(index.get(answer.id));
    if (departure) pairs.set(departure, answer);
  }
  return pairs;
}

/** A retry sends the same prompt, and leaves no doubt about what was asked. */
function areAlike(a: Departure, b: Departure): boolean {
  return a.prompt !== undefined && b.prompt !== undefined && isSamePrompt(a.prompt, b.prompt);
}

/** For the requests and the answers of one adapter. */
export function pairAnswers(
  departures: Departure[],
  answers: Answer[],
  index: Map<string, string>,
): Pairing {
  const pairs = indexedPairs(departures, answers, index);
  const doubtful = new Set<Departure>();
  const indexed = new Set(pairs.values());
  const unpaired = answers.filter((answer) => !indexed.has(answer));
  const isMain = ({ streamed }: Answer): boolean => streamed?.agent === null;
  const unanswered = (): Departure[] => departures.filter((one) => one.prompt && !pairs.has(one));
  const lost = departures.filter(({ is_body_lost }) => is_body_lost);

  function pair(own: Answer[], open: Unanswered, take: typeof takeMain): void {
    for (const answer of own) {
      open.advanceTo(answer);
      const departure = take(answer, open) ?? lost.shift();
      if (departure) pairs.set(departure, answer);
    }
  }

  pair(unpaired.filter(isMain), new Unanswered(unanswered().filter(isMainConversation)), takeMain);
  const distance = distanceRule(departures, answers, densityIn(pairs));

  function takeNearest(answer: Answer, open: Unanswered): Departure | undefined {
    const distances = open.earlier.map((departure) => distance(answer, departure));
    const least = Math.min(...distances);
    const close = open.earlier.filter((_, at) => Number(distances[at]) < least + CLEAR_LEAD);
    const nearest = open.take(distances.lastIndexOf(least));
    if (nearest && close.some((rival) => !areAlike(rival, nearest)))
      for (const departure of close) doubtful.add(departure);
    return nearest;
  }

  pair(
    unpaired.filter((answer) => !isMain(answer)),
    new Unanswered(unanswered()),
    takeNearest,
  );
  return { pairs, doubtful };
}
