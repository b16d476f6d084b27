import { describePlace } from '#shared/cache/block-diff.ts';
import { unique } from '#shared/base/collections.ts';
import { Stop } from '#shared/messages/fault.ts';
import { plural } from '#shared/base/figures.ts';
import { InputError } from '#shared/base/input.ts';
import {
  nextToTry,
  releasesBetween,
  stepsLeft,
  suspects,
  type Verdicts,
} from '#shared/trials/bisect.ts';
import type { ReleaseResult, Survey } from '#shared/trials/survey.ts';
import { describeFinding } from '#shared/report/describe-findings.ts';
import type { Context } from '../context/context.ts';
import { inspectRequests } from '../history/inspect.ts';
import { catalogue, resolveVersion } from '../releases/installs.ts';
import type { JobControl } from '../context/control.ts';
import { SurveyRunner, type SurveyInput } from './survey-runner.ts';

function sweep(context: Context, input: SurveyInput, control: JobControl): Promise<Survey> {
  const versions = unique(input.versions);
  if (versions.length === 0) throw new InputError('Name at least one release.');
  const steps = new SurveyRunner(context, input, control);
  return steps.during(async () => {
    for (const [index, version] of versions.entries())
      await steps.take(version, versions[index + 1], `${index + 1} of ${versions.length}`);
  });
}

function named({ version, claude_code }: ReleaseResult): string {
  return `${version} (Claude Code ${claude_code ?? 'unknown'})`;
}

/** What goes wrong on the bad release. It quotes no prompt. */
function changeOn(context: Context, { run, version, reason }: ReleaseResult): string[] {
  const { id, findings } = context.store.runs.report(run ?? '');
  const failing = findings.filter(({ fails }) => fails);
  const [number = 0] = failing.flatMap(({ requests }) => requests);
  const [diff] = inspectRequests(context, id, [number - 1]);
  return [
    `On ${version}: ${reason}`,
    ...(diff
      ? [`Request ${number} differs from the one that it continues. ${describePlace(diff)}`]
      : []),
    ...failing.map(describeFinding),
  ];
}

/** Only the ends and the first middle are installed ahead: any later guess could be in vain. */
async function bisect(context: Context, input: SurveyInput, control: JobControl): Promise<Survey> {
  const [good, bad, ...others] = input.versions;
  if (!good || !bad || good === bad || others.length > 0)
    throw new InputError('Name two releases: one that passes, then one that fails.');
  const { releases, problem } = await catalogue(context, control.signal);
  const known = releases.map(({ version }) => version);
  const unknown = [good, bad].find((version) => !known.includes(version));
  if (unknown && problem)
    throw new Stop('npm_failed', `${unknown} is not installed, and the registry gave no list`);
  if (unknown) throw new InputError(`There is no release ${unknown}.`);

  const all = releasesBetween(known, good, bad);
  const steps = new SurveyRunner(context, input, control);
  const { survey } = steps;
  const verdicts = (): Verdicts =>
    new Map(survey.steps.map(({ version, verdict }) => [version, verdict]));
  Object.assign(survey, { last_good: null, first_bad: null, found: false });

  async function isEnd(
    version: string,
    expected: ReleaseResult['verdict'],
    next: string | undefined,
  ): Promise<boolean> {
    const { verdict, reason } = await steps.take(version, next, `it should have ${expected}`);
    if (verdict !== expected)
      survey.conclusion = `${version} should have ${expected}, and its verdict is “${verdict}”. There is nothing to search.${verdict === 'inconclusive' || verdict === 'blocked' ? ` ${reason}` : ''}`;
    return verdict === expected;
  }

  return steps.during(async () => {
    if (
      !(await isEnd(good, 'passed', bad)) ||
      !(await isEnd(bad, 'failed', nextToTry(all, verdicts())))
    )
      return;
    let left = all;
    for (let next; (next = nextToTry(left, verdicts())); left = suspects(all, verdicts()))
      await steps.take(next, undefined, `about ${plural(stepsLeft(left), 'step')} left`);

    const [last, first] = [left[0], left.at(-1)].map((end) =>
      survey.steps.find(({ version }) => version === end),
    );
    if (!last || !first) return;
    const between = left.slice(1, -1);
    const conclusion = [
      `${named(last)} passes, and ${named(first)} fails.`,
      problem,
      between.length > 0 && `Between them, ${between.join(', ')} could not be judged.`,
      between.length === 0 && !problem && 'No release lies between them.',
    ];
    Object.assign(survey, {
      last_good: last.version,
      first_bad: first.version,
      found: between.length === 0 && !problem,
      conclusion: conclusion.filter(Boolean).join(' '),
      change: changeOn(context, first),
    });
  });
}

export async function surveyReleases(
  context: Context,
  input: SurveyInput,
  control: JobControl,
): Promise<Survey> {
  const versions = await Promise.all(
    input.versions.map((one) => resolveVersion(context, one, control.signal)),
  );

  const survey = await { sweep, bisect }[input.search](context, { ...input, versions }, control);
  if (survey.steps.length > 0) context.store.searches.save({ kind: input.search, survey });
  return survey;
}
