import { divergenceOf } from '#shared/cache/explain.ts';
import { unique } from '#shared/collections.ts';
import { Stop } from '#shared/fault.ts';
import { formatCount, plural } from '#shared/figures.ts';
import { InputError } from '#shared/input.ts';
import {
  nextToTry,
  releasesBetween,
  stepsLeft,
  suspects,
  type Verdicts,
} from '#shared/releases/bisect.ts';
import type { ReleaseResult, Survey } from '#shared/releases/survey.ts';
import { findingsOf } from '#shared/report/build.ts';
import { Ledger } from '#shared/trace/ledger.ts';
import type { Context } from '../context.ts';
import { catalogue, parseVersion } from './installs.ts';
import { SurveyRunner, type Scenario, type SurveyControl } from './survey-runner.ts';

export function sweep(
  context: Context,
  given: string[],
  scenario: Scenario,
  control: SurveyControl,
): Promise<Survey> {
  const versions = unique(given.map(parseVersion));
  if (versions.length === 0) throw new InputError('Name at least one release.');
  const steps = new SurveyRunner(context, scenario, ['sweep', versions], control);
  return steps.during(async () => {
    for (const [index, version] of versions.entries())
      await steps.take(version, versions[index + 1], `${index + 1} of ${versions.length}`);
  });
}

function named({ version, claude_code }: ReleaseResult): string {
  return `${version} (Claude Code ${claude_code ?? 'unknown'})`;
}

/** The block that stays put on the good release and changes on the bad one. */
function changeOn({ store }: Context, { run, version, reason }: ReleaseResult): string[] {
  const record = store.runs.get(run ?? '');
  const { judged, fields } = findingsOf(record, Ledger.of(store.runs.trace(record.id)));
  const index = judged.findIndex(({ outcome }) => outcome === 'miss');
  const { request, previous } = judged[index] ?? {};
  const divergence = request && previous && divergenceOf(request, previous);
  const [was, is] = [divergence?.before, divergence?.after].map((blocks) => {
    const block = blocks?.[divergence?.position ?? -1];
    return block
      ? `${unique([block.role, block.kind]).join(' ')}, ${formatCount(block.characters)} characters`
      : 'nothing';
  });
  return [
    `On ${version}: ${reason}`,
    ...(divergence
      ? [
          `Request ${index + 1} first differs from the one that it continues at block ${divergence.position}. Before: ${was}. Now: ${is}.`,
        ]
      : []),
    ...fields.causes.map(({ message }) => message),
  ];
}

/** Only the ends and the first middle are installed ahead: any later guess could be in vain. */
export async function bisect(
  context: Context,
  given: string[],
  scenario: Scenario,
  control: SurveyControl,
): Promise<Survey> {
  const [good, bad, ...others] = given.map(parseVersion);
  if (!good || !bad || good === bad || others.length > 0)
    throw new InputError('Name two releases: one that passes, then one that fails.');
  const { releases, problem } = await catalogue(context, control.signal);
  const known = releases.map(({ version }) => version);
  const unknown = [good, bad].find((version) => !known.includes(version));
  if (unknown && problem)
    throw new Stop('npm_failed', `${unknown} is not installed, and the registry gave no list`);
  if (unknown) throw new InputError(`There is no release ${unknown}.`);

  const all = releasesBetween(known, good, bad);
  const steps = new SurveyRunner(context, scenario, ['bisect', good, bad], control);
  const { survey } = steps;
  const verdicts = (): Verdicts =>
    new Map(survey.steps.map(({ version, verdict }) => [version, verdict]));
  Object.assign(survey, { last_good: null, first_bad: null, found: false });

  async function isEnd(
    version: string,
    expected: ReleaseResult['verdict'],
    next: string | undefined,
  ): Promise<boolean> {
    const { verdict } = await steps.take(version, next, `it should have ${expected}`);
    if (verdict !== expected)
      survey.conclusion = `${version} should have ${expected}, and its verdict is “${verdict}”. There is nothing to search.`;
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
