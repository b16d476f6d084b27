// A trial is one rehearsal of a scenario, on a release or with changes. Every search measures it alike.
import { unique } from '../base/collections.ts';
import { baseModel } from '../base/models.ts';
import type { RemedyChange } from '../cache/causes.ts';
import type { Finding } from '../cache/findings.ts';
import type { Route } from '../cache/routes.ts';
import type { Stress } from '../cache/stress.ts';
import type { Fault } from '../messages/fault.ts';
import type { ReasonCode } from '../messages/reasons.ts';
import { variablesIn } from '../report/apply-changes.ts';
import { describeClient } from '../report/describe.ts';
import { lostTokens } from '../report/key-figures.ts';
import type { Report } from '../report/schema.ts';
import { isConversation, isMainConversation } from '../requests/request.ts';
import {
  byCounter,
  exactSum,
  plus,
  promptTotal,
  total,
  sumOfTokens,
  type Count,
  type Tokens,
} from '../trace/tokens.ts';
import type { MissingLine } from './missing-lines.ts';

/** One thing that a trial sets. A release is chosen apart. */
export type TrialChange = Exclude<RemedyChange, { type: 'release' }>;

export interface TrialSetup {
  /** Null for the scenario's own adapter. */
  release: string | null;
  changes: TrialChange[];
  /** The same setup has run before, and this trial shows whether its result repeats. */
  is_repeat?: true;
}

export type TrialFinding = Pick<Finding, 'kind' | 'cause' | 'fails' | 'changes'>;

export interface Measure {
  /** Null if the release could not be installed. */
  run: string | null;
  verdict: Report['verdict'];
  /** Why it did not pass. */
  fault: Fault | null;
  adapter: string | null;
  claude_code: string | null;
  /** The watched client's name. */
  client: string | null;
  /** Earlier releases stored none of these six. */
  needs_override?: boolean;
  /** Of the findings that fail it. */
  uncached_tokens?: Count;
  client_description?: string | null;
  route?: Route;
  sdk?: string;
  stress?: Stress | null;
  /** Those that answered the main conversation. */
  models: string[];
  findings: TrialFinding[];
  judged_requests: Count;
  /** The lowest of the judged requests. */
  reuse: number | null;
  lost_tokens: Count;
  /** Summed over the conversation's requests, but for those whose miss was excused. */
  tokens: Tokens;
  /** Of the first request. */
  prompt_tokens: Count;
  /** Titles, suggestions and the like. */
  background_requests: Count;
  background_tokens: Count;
}

export interface Trial extends TrialSetup, Measure {
  /** What the client's rebuilt transcripts lacked. */
  missing_lines: MissingLine[];
  /** What the scenario itself ran with. Each is NAME=VALUE, or the name alone if the value may be secret. */
  variables?: string[];
  /** It ran before the search was stopped and resumed. */
  is_reused: boolean;
  /** Format 3 stored a sentence on why it does not count, and not the figures behind that. */
  earlier_objection?: string;
}

function faultIn({ reason }: Report): Fault | null {
  return reason && { code: reason.code, detail: reason.detail, advice: reason.advice };
}

function modelsIn({ model_requests }: Report): string[] {
  const named = model_requests
    .filter(isMainConversation)
    .map(({ model }) => model)
    .filter((model) => model !== null);
  return unique(named.map(baseModel)).sort();
}

export function measure(report: Report): Measure {
  const { runtime, findings, model_requests, reuse } = report;
  const own = model_requests.filter((one) => isConversation(one) && one.outcome !== 'excused');
  const background = findings.filter(({ kind }) => kind === 'unasked');
  const uncached = findings.filter(({ kind, fails }) => kind === 'uncached' && fails);
  const backgroundTokens =
    background.length === 0 ? 0 : exactSum(background.map(({ tokens }) => tokens));
  // Where no request was seen, nothing is known of those in the background either.
  const sawRequests = model_requests.length > 0;
  return {
    run: report.id,
    verdict: report.verdict,
    fault: faultIn(report),
    adapter: runtime.adapter,
    claude_code: runtime.claude_code,
    client: report.kind === 'watch' ? report.client.name : null,
    client_description: report.kind === 'watch' ? describeClient(report.client) : null,
    needs_override: report.client.needs_override,
    uncached_tokens: total(uncached.map(({ tokens }) => tokens)).value,
    route: report.client.route,
    sdk: runtime.sdk,
    stress: report.stress,
    models: modelsIn(report),
    findings: findings.map(({ kind, cause, fails, changes }) => ({ kind, cause, fails, changes })),
    judged_requests: reuse.of,
    reuse: reuse.lowest,
    lost_tokens: lostTokens(report),
    tokens: sumOfTokens(own),
    prompt_tokens: own[0] ? promptTotal(own[0]) : null,
    background_requests: sawRequests ? background.flatMap(({ requests }) => requests).length : null,
    background_tokens: sawRequests ? backgroundTokens : null,
  };
}

export function notInstalled(fault: Fault): Measure {
  return {
    run: null,
    verdict: 'blocked',
    fault,
    adapter: null,
    claude_code: null,
    client: null,
    models: [],
    findings: [],
    judged_requests: null,
    reuse: null,
    lost_tokens: null,
    tokens: byCounter(() => null),
    prompt_tokens: null,
    background_requests: null,
    background_tokens: null,
  };
}

export function isJudged({ verdict }: Partial<Pick<Measure, 'verdict'>>): boolean {
  return verdict === 'passed' || verdict === 'failed';
}

const CLIENT_FAULTS = new Set<ReasonCode>([
  'relay_unused',
  'rehearsal_not_isolated',
  'adapter_running',
  'system_unsupported',
]);

/** Whether it ended for a reason that has nothing to do with its setup. */
export function hasClientFault({ fault }: Measure): boolean {
  return fault !== null && CLIENT_FAULTS.has(fault.code);
}

/** Such a fault rules out other releases, and no other trial. */
export function keepsOwnRelease({ fault }: Measure): boolean {
  return fault?.advice === 'own_claude_code';
}

export function routeOf({ route = 'acp' }: Measure): Route {
  return route;
}

export function onRelease(release: string): TrialSetup {
  return { release, changes: [] };
}

/** The order of the changes makes no difference. */
export function isSameSetup(a: TrialSetup, b: TrialSetup): boolean {
  const changesOf = ({ changes }: TrialSetup): string =>
    changes
      .map((change) => JSON.stringify(change))
      .sort()
      .join();
  return a.release === b.release && a.is_repeat === b.is_repeat && changesOf(a) === changesOf(b);
}

/** The scenario's own and the trial's, which replace those of the same name. */
export function allVariablesOf({ variables = [], changes }: Trial): string[] {
  const added = variablesIn(changes);
  const kept = variables.filter((assignment) => !(assignment.replace(/=.*/s, '') in added));
  return [...kept, ...Object.entries(added).map((pair) => pair.join('='))];
}

/** Those whose values are known. */
export function variablesOf(trial: Trial): Record<string, string> {
  const pairs = allVariablesOf(trial).map((assignment) => assignment.split('='));
  return Object.fromEntries(pairs.filter(({ length }) => length > 1));
}

/** The tokens that were paid for again, or sent uncached again and again. */
export function wasteOf({ lost_tokens, uncached_tokens = null }: Measure): Count {
  return plus(lost_tokens, uncached_tokens);
}

export function addsLines(changes: TrialChange[]): boolean {
  return changes.some(({ type }) => type === 'transcript_lines');
}
