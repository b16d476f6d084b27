// A search and its trials in words.
import { gt } from 'semver';
import { formatCount, plural } from '../base/figures.ts';
import { messageFor } from '../messages/fault.ts';
import type { Front } from '../messages/advice.ts';
import { objectionTo } from './fixes.ts';
import { statusOf, trialOn, type Conclusion, type Search } from './search.ts';
import { isJudged, type Trial, type TrialChange, type TrialSetup } from './trial.ts';

type Concluded<Code> = Extract<Conclusion, { code: Code }>;

export function describeChange(change: TrialChange): string {
  if (change.type === 'transcript_lines') return 'the missing lines';
  return `${change.name}=${String(change.value)}`;
}

/** As in a row of the table. */
export function trialName({ release, changes, is_repeat }: TrialSetup): string {
  const parts = changes.map(describeChange);
  if (release) parts.unshift(release);
  const name = parts.join(' + ') || 'as it is';
  return is_repeat ? `${name}, again` : name;
}

/** Null if it passed. */
export function describeFault({ fault, lost_tokens }: Trial, front: Front): string | null {
  if (!fault) return null;
  if (fault.code === 'requests_missed' && lost_tokens)
    return `It missed the cache, and paid again for ${plural(lost_tokens, 'token')}.`;
  return messageFor(fault, front);
}

export function describeObjection(trial: Trial, baseline: Trial, front: Front): string | null {
  switch (objectionTo(trial, baseline)) {
    case 'unjudged':
      return describeFault(trial, front);
    case 'other_model':
      return `It answered with ${trial.models.join(' and ')}, and not ${baseline.models.join(' and ')}.`;
    case 'caching_off':
      return 'It turned caching off.';
    case 'fewer_requests':
      return `It judged ${plural(Number(trial.judged_requests), 'request')}, and the baseline ${formatCount(baseline.judged_requests)}.`;
    case 'earlier':
      return trial.earlier_objection ?? null;
    case null:
      return null;
  }
}

export function describeScenario({ trials }: Search): string | undefined {
  const client = trials.findLast((trial) => trial.client)?.client;
  if (client) return `A watch of ${client}`;
  return trials.some(isJudged) ? 'The three cases' : undefined;
}

function mendHeadline(search: Search): string {
  const { conclusion } = search;
  if (conclusion?.code === 'passes')
    return conclusion.best === null ? 'Nothing to mend' : 'A fix was found';
  return conclusion?.code === 'unmended' ? 'No fix was found' : 'No fix could be tested';
}

function bisectHeadline(search: Search): string {
  const { conclusion } = search;
  if (statusOf(search) !== 'passed') return 'No single release was found';
  if (conclusion?.code !== 'narrowed') return 'The release was found';
  const { last_good, first_bad } = conclusion;
  if (gt(last_good, first_bad)) return `${last_good} is the first release that passes`;
  return `${first_bad} is the first release that fails`;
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
  const text = `${end.release} should have ${end.expected}, and its verdict is “${trial?.verdict}”. There is nothing to search.`;
  return trial && !isJudged(trial) ? `${text} ${describeFault(trial, front)}` : text;
}

function describePair(search: Search, pair: Concluded<'narrowed'>): string {
  const { last_good, first_bad, between, is_list_partial } = pair;
  const named = (release: string): string =>
    `${release} (Claude Code ${trialOn(search, release)?.claude_code ?? 'unknown'})`;
  const sentences = [`${named(last_good)} passes, and ${named(first_bad)} fails.`];
  if (is_list_partial)
    sentences.push('Only the installed releases are known, because the registry gave no list.');
  if (between.length > 0)
    sentences.push(`Between them, ${between.join(', ')} could not be judged.`);
  else if (!is_list_partial) sentences.push('No release lies between them.');
  return sentences.join(' ');
}

function describeUnrepeated({ trials }: Search, { difference }: Concluded<'unrepeated'>): string {
  const [first, second] = trials;
  const differences = {
    verdict: `its verdict was “${first?.verdict}” and then “${second?.verdict}”`,
    judged_requests: `the number of requests that could be judged was ${first?.judged_requests} and then ${second?.judged_requests}`,
    causes: 'it failed for other causes the second time',
  };
  return `The scenario does not repeat: with nothing changed, ${differences[difference]}. Make it start from the same state each time.`;
}

function describeBaseline({ trials: [baseline] }: Search): string | null {
  if (!baseline) return null;
  const { adapter, claude_code, client, verdict, lost_tokens } = baseline;
  const versions = `${adapter ? `adapter ${adapter} with ` : ''}Claude Code ${claude_code ?? 'unknown'}`;
  const subject = `On ${versions}, ${client ?? 'the client'}`;
  if (verdict === 'passed') return `${subject} misses nothing.`;
  return `${subject} paid again for ${formatCount(lost_tokens)} tokens.`;
}

function describeFix(search: Search, { best }: Concluded<'passes'>): string | null {
  const fix = best === null ? undefined : search.trials[best];
  if (!fix) return describeBaseline(search);
  return `${describeBaseline(search)} With ${fix.release ? 'adapter ' : ''}${trialName(fix)}, it passes.`;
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
      return describeBaseline(search);
    case 'passes':
      return describeFix(search, conclusion);
    case 'earlier':
      return conclusion.text;
  }
}

/** As in a row of the history. */
export function summarizeSearch(search: Search): string {
  const verdicts = search.trials.map((trial) => `${trialName(trial)}: ${trial.verdict}`);
  const detail = describeConclusion(search, 'window') ?? verdicts.join('; ');
  return [describeScenario(search), searchHeadline(search), detail].filter(Boolean).join('. ');
}
