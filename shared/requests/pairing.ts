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

/** The main conversation sends one request at a time, and the stream marks its answers. */
function mainDeparture(answer: Answer, open: Departure[]): Departure | undefined {
  const own = open.filter(isMainConversation);
  const earlier = own.filter(({ order }) => order < answer.order);
  const inSession = earlier.findLast(({ origin }) => origin?.session === answer.streamed?.session);
  // The runtime does not wait for a request's file, which can come just after the answer.
  return inSession ?? earlier.at(-1) ?? own[0];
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
  let open = departures.filter(({ prompt }) => prompt);
  const lost = departures.filter(({ is_body_lost }) => is_body_lost);
  for (const answer of [...answers.filter(isMain), ...answers.filter((one) => !isMain(one))]) {
    const departure = isMain(answer)
      ? mainDeparture(answer, open)
      : open
          .filter(({ order }) => order < answer.order)
          .map((one) => ({ one, distance: distance(answer, one) }))
          .toSorted((a, b) => b.distance - a.distance)
          .at(-1)?.one;
    const own = departure ?? lost.shift();
    if (own) pairs.set(own, answer);
    open = open.filter((one) => one !== departure);
  }
  return pairs;
}
