// What sweep, bisect and mend print with --json. Scripts rely on these two shapes, so they only gain fields.
import { describePlace } from '#shared/cache/block-diff.ts';
import { describeFinding } from '#shared/report/describe-findings.ts';
import { describeConclusion, describeFault, describeObjection } from '#shared/trials/describe.ts';
import {
  failureToExplain,
  handedOver,
  missingLinesByAdapter,
  untriedReleases,
} from '#shared/trials/fixes.ts';
import { sideEffectsOf } from '#shared/trials/side-effects.ts';
import { statusOf, type SearchResult } from '#shared/trials/search.ts';
import { allVariablesOf, hasClientFault, isSameSetup, type Trial } from '#shared/trials/trial.ts';

function measureJson(trial: Trial): object {
  const { run, verdict, adapter, claude_code, reuse, lost_tokens, tokens, prompt_tokens } = trial;
  return {
    run,
    verdict,
    reason: describeFault(trial, 'terminal'),
    adapter,
    claude_code,
    reuse,
    lost_tokens,
    tokens,
    prompt_tokens,
    unasked_requests: trial.background_requests,
    unasked_tokens: trial.background_tokens,
    is_reused: trial.is_reused,
    sdk: trial.sdk ?? null,
    stress: trial.stress ?? null,
  };
}

function changeLines({ search, misses }: SearchResult): string[] | undefined {
  const bad = failureToExplain(search);
  if (!bad) return undefined;
  const lines = [`On ${bad.release}: ${describeFault(bad, 'terminal')}`];
  const [first] = misses;
  if (first?.diff) {
    const [number] = first.finding.requests;
    lines.push(
      `Request ${number} differs from the request that it follows. ${describePlace(first.diff.diff)}`,
    );
  }
  return [...lines, ...misses.map(({ finding }) => describeFinding(finding))];
}

/** Of a sweep or a bisect. */
export function releasesJson(result: SearchResult): object {
  const { search } = result;
  const pair = search.conclusion?.code === 'narrowed' ? search.conclusion : undefined;
  const bisected = search.kind === 'bisect' && {
    last_good: pair?.last_good ?? null,
    first_bad: pair?.first_bad ?? null,
    found: statusOf(search) === 'passed',
  };
  return {
    steps: search.trials.map((trial) => ({
      version: trial.release,
      ...measureJson(trial),
      client: trial.client,
      ends_survey: hasClientFault(trial) ? trial.fault?.code : undefined,
    })),
    cancelled: statusOf(search) === 'cancelled',
    ...bisected,
    conclusion: describeConclusion(search, 'terminal') ?? undefined,
    change: changeLines(result),
  };
}

export function mendJson(result: SearchResult, baseline: Trial): object {
  const { search, misses, not_tried, untried_events } = result;
  const control = search.trials.find((trial) =>
    isSameSetup(trial, { ...baseline, is_repeat: true }),
  );
  const trials = search.trials.filter((trial) => trial !== baseline && trial !== control);
  const { kind, trial: fix, tidied } = handedOver(search) ?? {};
  const untested = kind === 'fix' ? misses.filter(({ finding }) => !finding.fails) : misses;
  // The baseline and its repeat have fields of their own, and are not counted among the trials.
  const placeOf = (trial: Trial | undefined): number | null =>
    trial ? trials.indexOf(trial) : null;
  return {
    baseline: baseline.run,
    before: measureJson(baseline),
    client: baseline.client,
    control: control ? measureJson(control) : null,
    trials: trials.map((trial) => ({
      release: trial.release,
      changes: trial.changes,
      ...measureJson(trial),
      runtime_env: allVariablesOf(trial),
      is_repeat: trial.is_repeat ?? false,
      side_effects: sideEffectsOf(trial, baseline),
      objection: describeObjection(trial, baseline, 'terminal'),
    })),
    best: kind === 'fix' ? placeOf(fix) : null,
    partial: kind === 'partial' ? placeOf(fix) : null,
    tidied: placeOf(tidied),
    obstacle: statusOf(search) === 'inconclusive' ? describeConclusion(search, 'terminal') : null,
    untested: untested.map(({ finding, diff }) =>
      diff ? `${describeFinding(finding)} ${describePlace(diff.diff)}` : describeFinding(finding),
    ),
    missing_lines: missingLinesByAdapter(search.trials),
    untried_releases: untriedReleases(search),
    not_tried,
    untried_events,
    cancelled: statusOf(search) === 'cancelled',
  };
}
