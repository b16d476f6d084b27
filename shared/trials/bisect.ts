// The search itself. Positions count from the good end.
import { compare } from 'semver';
import type { Verdict } from '../messages/reasons.ts';

export type Verdicts = ReadonlyMap<string, Verdict | 'running'>;

/** From `good` to `bad`. If `good` is the newer, the search finds the release that mended it. */
export function releasesBetween(all: string[], good: string, bad: string): string[] {
  const sign = compare(good, bad);
  const inside = all.filter((one) => sign * compare(good, one) > 0 && sign * compare(one, bad) > 0);
  return [good, ...inside.toSorted((a, b) => -sign * compare(a, b)), bad];
}

/** The last release known to pass, the first known to fail, and all between them. */
export function suspects(versions: string[], verdicts: Verdicts): string[] {
  const bad = versions.findIndex((one) => verdicts.get(one) === 'failed');
  const good = versions.findLastIndex((one, at) => at < bad && verdicts.get(one) === 'passed');
  return versions.slice(good, bad + 1);
}

/** The untried release nearest the middle, which steps around those that could not be judged. */
export function nextToTry(versions: string[], verdicts: Verdicts): string | undefined {
  const distance = (one: string): number =>
    Math.abs(versions.indexOf(one) - (versions.length - 1) / 2);
  return versions
    .slice(1, -1)
    .filter((one) => !verdicts.has(one))
    .toSorted((a, b) => distance(a) - distance(b))[0];
}

/** How many more runs it takes at most, if none has to be skipped. */
export function stepsLeft(versions: string[]): number {
  return Math.ceil(Math.log2(versions.length - 1));
}
