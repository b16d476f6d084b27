// A search and its trials in words.
import { gt } from 'semver';
import { formatCount, formatShare, plural } from '../base/figures.ts';
import { anyOf } from '../base/text.ts';
import { releaseName } from '../cache/routes.ts';
import { messageFor } from '../messages/fault.ts';
import { hasUnshared } from '../report/describe.ts';
import type { StressEventName } from '../cache/stress.ts';
import { EVENT_PHRASES } from '../report/stress-table.ts';
import type { Front } from '../messages/advice.ts';
import { handedOver, ignoresChange, objectionTo, untriedReleases } from './fixes.ts';
import { statusOf, trialOn, type Conclusion, type Search } from './search.ts';
import { IGNORED_CHANGE } from './side-effects.ts';
import {
  isJudged,
  routeOf,
  wasteOf,
  type Trial,
  type TrialChange,
  type TrialSetup,
} from './trial.ts';

type Concluded<Code> = Extract<Conclusion, { code: Code }>;

export function describeChange(change: TrialChange): string {
  if (change.type === 'transcript_lines') return 'the missing transcript lines';
  return `${change.name}=${String(change.value)}`;
}

/** As in a row of the table. */
export function trialName(trial: TrialSetup & Partial<Trial>): string {
  const { release, changes, is_repeat, route = 'acp', sdk, claude_code = null } = trial;
  const parts = changes.map(describeChange);
  // A client with no adapter knows a release by what it brings.
  const isBrought = route !== 'acp' && isJudged(trial);
  const brought = isBrought ? ` (${releaseName(route, { adapter: null, sdk, claude_code })})` : '';
  if (release) parts.unshift(release + brought);
  const name = parts.join(' + ') || 'unchanged';
  return is_repeat ? `${name}, again` : name;
}

/** Null if it passed. */
export function describeFault({ fault, lost_tokens }: Trial, front: Front): string | null {
  if (!fault) return null;
  if (fault.code === 'requests_missed' && lost_tokens)
    return `It missed the cache, and lost ${plural(lost_tokens, 'cached token')}.`;
  return messageFor(fault, front);
}

export function describeObjection(trial: Trial, baseline: Trial, front: Front): string | null {
  switch (objectionTo(trial, baseline)) {
    case 'unjudged':
      return describeFault(trial, front);
    case 'other_model':
      return `The model was ${trial.models.join(' and ')}, not ${baseline.models.join(' and ')}.`;
    case 'caching_off':
      return 'It turned caching off.';
    case 'fewer_requests':
      return `It had ${plural(Number(trial.judged_requests), 'follow-up request')} to check, but the unchanged client had ${formatCount(baseline.judged_requests)}.`;
    case 'earlier':
      return trial.earlier_objection ?? null;
    case null:
      return null;
  }
}

export function describeScenario({ trials }: Search): string | undefined {
  const watched = trials.findLast((trial) => trial.client);
  if (watched)
    return `A watch of ${watched.client_description ?? watched.client}${watched.stress ? ', with a stress test' : ''}`;
  return trials.some(isJudged) ? 'The three built-in cases' : undefined;
}

function mendHeadline(search: Search): string {
  const { kind, trial } = handedOver(search) ?? {};
  if (kind === 'partial') return 'A partial fix was found';
  if (trial && ignoresChange(trial))
    return kind === 'fix'
      ? 'The misses stop, but a system prompt change is ignored'
      : 'No request misses, but a system prompt change is ignored';
  const [baseline] = search.trials;
  if (baseline && baseline.verdict !== 'failed' && hasUnshared(baseline))
    return 'Each call pays for the same text again';
  if (kind) return kind === 'fix' ? 'A fix was found' : 'Nothing to fix';
  if (search.conclusion?.code !== 'unmended') return 'No fix could be tested';
  return untriedReleases(search).length > 0 ? 'An upgrade may fix this' : 'No fix was found';
}

function bisectHeadline(search: Search): string {
  const { conclusion } = search;
  if (statusOf(search) !== 'passed') return 'The search could not narrow it down to one release';
  if (conclusion?.code !== 'narrowed') return 'The release was found';
  const { last_good, first_bad } = conclusion;
  const [release, outcome] = gt(last_good, first_bad)
    ? [last_good, 'passes']
    : [first_bad, 'fails'];
  const trial = trialOn(search, release);
  if (!trial || routeOf(trial) === 'acp') return `${release} is the first release that ${outcome}`;
  return `${releaseName(routeOf(trial), trial)}, from adapter release ${release}, is the first that ${outcome}`;
}

function sweepHeadline(search: Search): string {
  const { trials } = search;
  if (statusOf(search) !== 'passed') return 'The releases could not be compared';
  const passed = trials.filter(({ verdict }) => verdict === 'passed');
  return `${passed.length} of ${plural(trials.length, 'release')} passed`;
}

const HEADLINES = { mend: mendHeadline, bisect: bisectHeadline, sweep: sweepHeadline };

export function searchHeadline(search: Search): string {
  const status = statusOf(search);
  if (status === 'running') return 'In progress';
  if (status === 'cancelled') return 'Stopped';
  return HEADLINES[search.kind](search);
}

function describeWrongEnd(search: Search, end: Concluded<'wrong_end'>, front: Front): string {
  const trial = trialOn(search, end.release);
  const text = `The search needs ${end.release} to have ${end.expected}, but its verdict is “${trial?.verdict}”, so there is nothing to search.`;
  if (trial && !isJudged(trial)) return `${text} ${describeFault(trial, front)}`;
  return `${text} Name the release that passes first, even if it is the newer one.`;
}

function describePair(search: Search, pair: Concluded<'narrowed'>): string {
  const { last_good, first_bad, between, is_list_partial } = pair;
  const named = (release: string): string =>
    `${release} (Claude Code ${trialOn(search, release)?.claude_code ?? 'unknown'})`;
  const sentences = [`${named(last_good)} passes, and ${named(first_bad)} fails.`];
  if (is_list_partial)
    sentences.push(
      'Only the installed releases were considered, because the npm registry did not return a list.',
    );
  if (between.length > 0)
    sentences.push(`Between them, ${between.join(', ')} gave neither a pass nor a failure.`);
  else if (!is_list_partial) sentences.push('There is no release between them.');
  if (search.trials.some((trial) => routeOf(trial) !== 'acp'))
    sentences.push('Only versions that ship with a release of the adapter were tried.');
  return sentences.join(' ');
}

function describeUnrepeated({ trials }: Search, { difference }: Concluded<'unrepeated'>): string {
  const [first, second] = trials;
  const differences = {
    verdict: `its verdict was “${first?.verdict}” and then “${second?.verdict}”`,
    judged_requests: `the number of follow-up requests that could be checked was ${first?.judged_requests} and then ${second?.judged_requests}`,
    causes: 'it failed for different reasons the second time',
  };
  return `The scenario is not repeatable: with nothing changed, ${differences[difference]}. Make it start from the same state each time.`;
}

function describeBaseline({ adapter, claude_code, verdict, lost_tokens }: Trial): string {
  const versions = `${adapter ? `adapter ${adapter} with ` : ''}Claude Code ${claude_code ?? 'unknown'}`;
  if (verdict === 'passed') return `On ${versions}, the client has no cache misses.`;
  if (!lost_tokens) return `On ${versions}, the client sent part of its conversation uncached.`;
  return `On ${versions}, the client missed the cache and lost ${formatCount(lost_tokens)} cached tokens.`;
}

function describeSetup(trial: Trial): string {
  const upgrade = trial.release ? [releaseName(routeOf(trial), trial)] : [];
  return [...upgrade, ...trial.changes.map(describeChange)].join(' + ');
}

/** A share of tokens can undersell a fix that ends the misses at an everyday event. */
function describeStressGain(baseline: Trial, fix: Trial): string[] {
  const wasLost = (name: StressEventName): boolean =>
    baseline.stress?.find(({ event }) => event === name)?.result === 'lost';
  const gained = (fix.stress ?? [])
    .filter(({ event, result }) => result === 'survived' && wasLost(event))
    .map(({ event }) => EVENT_PHRASES[event]);
  if (gained.length === 0) return [];
  return [`The cache is no longer lost to ${anyOf(gained)} alone.`];
}

function describeMend(search: Search): string | null {
  const [baseline] = search.trials;
  if (!baseline) return null;
  const { kind, trial } = handedOver(search) ?? {};
  const sentences = [describeBaseline(baseline)];
  if (trial && kind === 'fix') sentences.push(`With ${describeSetup(trial)}, the client passes.`);
  if (trial && kind === 'partial') {
    const saved = 1 - Number(wasteOf(trial)) / Number(wasteOf(baseline));
    sentences.push(
      `With ${describeSetup(trial)}, the client loses ${formatShare(saved)} less, but still fails with ${plural(Number(wasteOf(trial)), 'token')} lost.`,
      ...describeStressGain(baseline, trial),
    );
  }
  if (trial && ignoresChange(trial))
    sentences.push(
      kind === 'as_it_is'
        ? IGNORED_CHANGE
        : 'But the client’s changes to its system prompt then never reach the model.',
    );
  return sentences.join(' ');
}

/** Null where the trials say it all. */
export function describeConclusion(search: Search, front: Front): string | null {
  const { conclusion, trials } = search;
  const last = trials.at(-1);
  if (!conclusion || !last) return null;
  switch (conclusion.code) {
    case 'swept':
      return null;
    case 'client_fault':
    case 'baseline_unjudged': {
      const fault = describeFault(last, front);
      return last.release ? `Stopped at ${last.release}: ${fault}` : fault;
    }
    case 'wrong_end':
      return describeWrongEnd(search, conclusion, front);
    case 'narrowed':
      return describePair(search, conclusion);
    case 'unrepeated':
      return describeUnrepeated(search, conclusion);
    case 'unmended':
    case 'passes':
      return describeMend(search);
    case 'earlier':
      return conclusion.text;
  }
}
