// What two runs are compared on.
import { missesIn } from '../cache/findings.ts';
import { isDecisive } from '../cache/judge.ts';
import { keysOf, unique } from '../base/collections.ts';
import { UNREPORTED, formatCount } from '../base/figures.ts';
import { baseModel } from '../base/models.ts';
import { CASES, CORE_CASES } from '../procedure/cases.ts';
import {
  COUNTERS,
  COUNTER_LABELS,
  PROMPT_COUNTERS,
  exactSum,
  promptTotal,
  share,
  total,
} from '../trace/tokens.ts';
import { unaskedCount } from '../report/describe-findings.ts';
import { describeClient, describeReuse, describeVersions } from '../report/describe.ts';
import { separateCallsIn } from '../report/separate-calls.ts';
import type { CaseReport, Report } from '../report/schema.ts';

/** Changes smaller than these come from the run's tag or the runtime's own preamble. */
const TOLERANCE = { reuse: 0.02, promptGrowth: 0.1, callTokens: 1_000 };
export const NOT_RUN = 'not run';

export interface Aspect {
  name: string;
  show: (report: Report) => string;
  /** Higher is better. Null where the run has no evidence. */
  score?: (report: Report) => number | null;
  tolerance?: number;
  /** Whether equal scores mean the same thing. */
  isAlike?: (a: Report, b: Report) => boolean;
  /** Its score depends on the run's threshold, and not on the tokens alone. */
  isByThreshold?: true;
  /** It decides only if nothing else has changed. */
  isMinor?: true;
  /** The same fault scores worse in a longer conversation. */
  worsensWithLength?: true;
}

/** An alias such as "opus" is whichever model answered to it. */
export function modelOf(report: Report): string {
  const [first] = Object.values(report.cases[0]?.usage?.requests ?? {});
  return baseModel(
    report.model.startsWith('claude-') ? report.model : (first?.model ?? report.model),
  );
}

function asked({ cases }: Report): CaseReport[] {
  return cases.filter(({ id, totals }) => CORE_CASES.includes(id) && totals.input_tokens.of > 0);
}

function promptSize({ cases: [initial] }: Report): number | null {
  return initial?.totals.input_tokens.of === 1
    ? exactSum(PROMPT_COUNTERS.map((counter) => initial.totals[counter].value))
    : null;
}

function requestCounts(report: Report): number[] {
  return asked(report).map(({ totals, prompt }) => {
    const seenBySimulator =
      1 + (prompt?.extra_requests.filter(({ kind }) => kind === 'model').length ?? 0);
    return Math.max(totals.input_tokens.of, seenBySimulator);
  });
}

function reportedCounters(report: Report): string[] {
  const cases = asked(report);
  const always = COUNTERS.filter((counter) =>
    cases.every(({ totals }) => totals[counter].reported === totals[counter].of),
  );
  return cases.length > 0 ? always.map((counter) => COUNTER_LABELS[counter].toLowerCase()) : [];
}

/** How far a run got. The cases stand in an order in which each needs the ones before it. */
function progressOf({ verdict, cases }: Report): number {
  const order = keysOf(CASES);
  const stuck = cases.find(({ status }) => status !== 'passed');
  if (verdict === 'passed') return order.length;
  return stuck ? order.indexOf(stuck.id) : 0;
}

function lostGrowth({ cases }: Report): number {
  return cases.filter(({ reason }) => reason?.code === 'history_lost').length;
}

/** As a share of the prompt, so that the tolerance for reuse applies. */
function continuationAspect(
  name: string,
  figure: 'extra_written_tokens' | 'lost_read_tokens',
): Aspect {
  return {
    name,
    show: ({ continuation }) => (continuation ? formatCount(continuation[figure]) : NOT_RUN),
    score: (report) => {
      const loss = share(report.continuation?.[figure] ?? null, promptSize(report));
      return loss && -loss;
    },
    tolerance: TOLERANCE.reuse,
  };
}

const COMMON: Aspect[] = [
  { name: 'Versions', show: ({ runtime }) => describeVersions(runtime) },
  { name: 'Model', show: modelOf },
  {
    name: 'Verdict',
    show: ({ verdict, reason }) =>
      reason && reason.code !== verdict ? `${verdict} (${reason.code})` : verdict,
    score: progressOf,
    isByThreshold: true,
    isAlike: (a, b) => a.reason?.code === b.reason?.code,
  },
];

const REUSE: Aspect = {
  name: 'Reuse',
  show: ({ reuse }) => describeReuse(reuse),
  score: ({ reuse }) => reuse.lowest,
  tolerance: TOLERANCE.reuse,
};

const OF_PROCEDURE: Aspect[] = [
  REUSE,
  {
    name: 'Prompt tokens',
    show: (report) => formatCount(promptSize(report)),
    score(report) {
      const size = promptSize(report);
      return size ? -Math.log(size) : null;
    },
    tolerance: Math.log(1 + TOLERANCE.promptGrowth),
  },
  {
    name: 'Requests',
    show: (report) =>
      `${requestCounts(report).reduce((a, b) => a + b, 0)} for ${asked(report).length} prompts`,
    score: (report) => (asked(report).length > 0 ? -Math.max(...requestCounts(report)) : null),
  },
  {
    name: 'Cache lifetime',
    show: ({ cases: [initial] }) => initial?.tier ?? UNREPORTED,
    score: ({ cases: [initial] }) =>
      initial?.tier ? ['5m', 'mixed', '1h'].indexOf(initial.tier) : null,
  },
  {
    name: 'Token counts reported',
    show: (report) => reportedCounters(report).join(', ') || 'none',
    score: (report) => (asked(report).length > 0 ? reportedCounters(report).length : null),
  },
  {
    name: 'Prompts that missed as the conversation grew',
    show: (report) =>
      report.options.grow ? `${lostGrowth(report)} of ${report.options.grow}` : NOT_RUN,
    score: (report) => (report.options.grow ? -lostGrowth(report) / report.options.grow : null),
  },
  continuationAspect('Extra tokens written by a rebuilt session', 'extra_written_tokens'),
  continuationAspect('Cached tokens lost by a rebuilt session', 'lost_read_tokens'),
];

/** By the share of requests, since two watches of one client need not be equally long. */
function rateAspect(name: string, count: (report: Report) => number): Aspect {
  return {
    name,
    show: (report) => formatCount(count(report)),
    score: (report) => (report.reuse.of > 0 ? -count(report) / report.reuse.of : null),
    tolerance: TOLERANCE.reuse,
  };
}

/** Tokens paid for again or sent uncached, as a share of all that the judged requests sent. */
function wastedShare({ model_requests, findings }: Report): number | null {
  const continuing = model_requests.filter(({ continues }) => continues !== null);
  const lost = continuing.filter(isDecisive).map(({ lost_tokens }) => lost_tokens);
  const uncached = findings.flatMap(({ kind, fails, tokens }) =>
    kind === 'uncached' && fails ? [tokens] : [],
  );
  return share(total([...lost, ...uncached]).value, total(continuing.map(promptTotal)).value);
}

const OF_CONVERSATION: Aspect[] = [
  // The lowest reuse is that of one request, so the lost tokens say more.
  { ...REUSE, isMinor: true, worsensWithLength: true },
  {
    name: 'Client',
    show: ({ client }) => describeClient(client) ?? 'unknown',
  },
  {
    ...rateAspect('Requests that missed', (report) => missesIn(report.findings).count),
    isByThreshold: true,
    isMinor: true,
  },
  {
    name: 'Tokens lost from the cache',
    show({ model_requests }) {
      const lost = model_requests.filter(isDecisive).map(({ lost_tokens }) => lost_tokens);
      return lost.length > 0 ? formatCount(total(lost).value) : NOT_RUN;
    },
    score(report) {
      const wasted = wastedShare(report);
      return wasted && -wasted;
    },
    worsensWithLength: true,
    tolerance: TOLERANCE.reuse,
  },
  {
    name: 'Full-price tokens per separate call',
    show({ model_requests }) {
      const { count, paid } = separateCallsIn(model_requests);
      return count > 0 ? formatCount(paid) : NOT_RUN;
    },
    score({ model_requests }) {
      const { paid } = separateCallsIn(model_requests);
      return paid === null ? null : -Math.log(paid + TOLERANCE.callTokens);
    },
    tolerance: Math.log(1 + TOLERANCE.promptGrowth),
  },
  { ...rateAspect('Background requests (titles, suggestions)', unaskedCount), isMinor: true },
];

function optionAspects(baseline: Report, run: Report): Aspect[] {
  const names = unique([...keysOf(baseline.options), ...keysOf(run.options)]);
  return names
    .map((name) => ({
      name: `Option ${name}`,
      show: ({ options }: Report) =>
        String(options[name] === false ? '' : (options[name] ?? '')) || 'none',
    }))
    .filter(({ show }) => show(baseline) !== show(run));
}

export function aspectsOf(baseline: Report, run: Report): Aspect[] {
  return [
    ...COMMON,
    ...(run.kind === 'procedure' ? OF_PROCEDURE : OF_CONVERSATION),
    ...optionAspects(baseline, run),
  ];
}
