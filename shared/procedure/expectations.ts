// What each case expects of its request, given what the judge made of it.
import { reuseOf, type JudgedRequest } from '../cache/judge.ts';
import type { Fault } from '../messages/fault.ts';
import { formatCount, formatShare } from '../base/figures.ts';
import { blocksIn, type Prompt } from '../trace/prompt.ts';
import { COUNTER_LABELS, type Counter } from '../trace/tokens.ts';
import { promptOf, tokensOf, type CaseRequests } from './case-requests.ts';
import type { CaseId } from './cases.ts';

const WRITTEN = 'cache_creation_input_tokens';
const READ = 'cache_read_input_tokens';

export interface ExpectationInput {
  one: CaseRequests;
  cases: CaseRequests[];
  minReuse: number;
}

type Expectation = (input: ExpectationInput) => Fault | null;

function unreported(one: CaseRequests, ...needed: Counter[]): Fault | null {
  const tokens = tokensOf(one);
  const names = needed.flatMap((counter) =>
    tokens[counter] === null ? COUNTER_LABELS[counter].toLowerCase() : [],
  );
  return names.length > 0
    ? { code: 'counters_unreported', detail: `Missing: the count of tokens ${names.join(' and ')}` }
    : null;
}

const mustWrite: Expectation = ({ one }) =>
  tokensOf(one)[WRITTEN] === 0
    ? { code: 'no_cache_write', detail: 'Expected more than 0 tokens written, saw 0' }
    : unreported(one, WRITTEN);

const mustNotCache: Expectation = ({ one }) => {
  const { [WRITTEN]: written, [READ]: read } = tokensOf(one);
  if (!written && !read) return unreported(one, WRITTEN, READ);
  return {
    code: 'cache_not_off',
    detail: `Expected 0 written and 0 read, saw ${formatCount(written)} and ${formatCount(read)}`,
  };
};

function mustHit(missFault: (judged: JudgedRequest, minReuse: number) => Fault): Expectation {
  return ({ one, minReuse }) => {
    const [judged] = one.asked;
    if (!judged || judged.outcome === 'unjudged')
      return unreported(one, READ) ?? { code: 'counters_unreported' };
    if (judged.outcome === 'excused') return { code: 'cache_expired' };
    return judged.outcome === 'hit' ? null : missFault(judged, minReuse);
  };
}

function repeatMissed(judged: JudgedRequest, minReuse: number): Fault {
  const { request, reusable } = judged;
  const wanted =
    minReuse === 1 ? 'all' : minReuse > 0 ? `at least ${formatShare(minReuse)}` : 'some';
  return {
    code: request.read === 0 ? 'cache_miss' : 'low_reuse',
    detail: `Expected to read ${wanted} of ${formatCount(reusable)} cached tokens, but read ${formatCount(request.read)} (${formatShare(reuseOf(judged))})`,
  };
}

function growthMissed({ lost, reusable }: JudgedRequest): Fault {
  return {
    code: 'history_lost',
    detail: `It lost ${formatCount(lost)} of ${formatCount(reusable)} cached tokens`,
  };
}

/** Without what the runtime adds, and without the last prompt, which is each arm's own. */
function conversationIn(prompt: Prompt): string {
  const said = blocksIn(prompt).filter(
    ({ role, label }) => (role === 'assistant' || role === 'user') && !label,
  );
  const answered = said.slice(0, said.findLastIndex(({ role }) => role === 'assistant') + 1);
  return answered.map(({ digest }) => digest).join();
}

/** The arms of the continuation are measurements: any figure passes, if it can be trusted. */
const mustMeasure: Expectation = ({ one, cases }) => {
  if (one.asked.some(({ expired }) => expired > 0)) return { code: 'cache_expired' };
  const [native, own] = [cases.find(({ id }) => id === 'native_continuation'), one].map(promptOf);
  if (native && own && conversationIn(native) !== conversationIn(own))
    return { code: 'arms_differ' };
  return unreported(one, WRITTEN, READ);
};

export const EXPECTATIONS: Record<CaseId, Expectation> = {
  initial: mustWrite,
  reconstructed: mustHit(repeatMissed),
  off: mustNotCache,
  continuation_warmup: mustWrite,
  native_continuation: mustMeasure,
  reconstructed_continuation: mustMeasure,
  grown: mustHit(growthMissed),
};

/** The cases that have to read what the one before them cached. */
export function expectsHit({ id }: { id: CaseId }): boolean {
  return id === 'reconstructed' || id === 'grown';
}
