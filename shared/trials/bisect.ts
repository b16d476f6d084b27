// Halves the releases between one that passes and one that fails. Positions count from the good end.
import { compare } from 'semver';
import { plural } from '../base/figures.ts';
import type { Conclusion, Runner } from './search.ts';
import { onRelease } from './trial.ts';

export interface BisectRange {
  good: string;
  bad: string;
  /** Every release that is known, in any order. */
  known: string[];
  is_list_partial: boolean;
}

/** From `good` to `bad`, without those two. If `good` is the newer, the order is backwards. */
function releasesBetween({ good, bad, known }: BisectRange): string[] {
  const sign = compare(bad, good);
  const order = (a: string, b: string): number => sign * compare(a, b);
  return known.filter((one) => order(good, one) < 0 && order(one, bad) < 0).sort(order);
}

/** Of two that are equally near the middle, the first. */
function middleOf(releases: string[], unjudged: Set<string>): string | undefined {
  const distance = (one: string): number =>
    Math.abs(releases.indexOf(one) - (releases.length - 1) / 2);
  return releases.filter((one) => !unjudged.has(one)).sort((a, b) => distance(a) - distance(b))[0];
}

export async function bisect(runner: Runner, range: BisectRange): Promise<Conclusion> {
  let { good, bad } = range;
  let between = releasesBetween(range);
  const unjudged = new Set<string>();
  let middle = middleOf(between, unjudged);

  // Only the ends and the first middle are installed ahead, because any later guess could be in vain.
  const ends = [
    { release: good, expected: 'passed', next: bad },
    { release: bad, expected: 'failed', next: middle },
  ] as const;
  for (const { release, expected, next } of ends) {
    const note = `expected to ${expected === 'passed' ? 'pass' : 'fail'}`;
    const { verdict } = await runner.run(onRelease(release), { note, next });
    if (verdict !== expected) return { code: 'wrong_end', release, expected };
  }

  while (middle) {
    const steps = Math.ceil(Math.log2(between.length + 1));
    const note = `about ${plural(steps, 'step')} left`;
    const { verdict } = await runner.run(onRelease(middle), { note });
    if (verdict === 'passed') {
      good = middle;
      between = between.slice(between.indexOf(middle) + 1);
    } else if (verdict === 'failed') {
      bad = middle;
      between = between.slice(0, between.indexOf(middle));
    } else unjudged.add(middle);
    middle = middleOf(between, unjudged);
  }
  const { is_list_partial } = range;
  return { code: 'narrowed', last_good: good, first_bad: bad, between, is_list_partial };
}
