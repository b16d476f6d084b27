import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextToTry, releasesBetween, suspects } from './bisect.ts';

function search(count, firstBad, skipped = []) {
  const versions = Array.from({ length: count }, (_, at) => `0.${at}.0`);
  const verdictAt = (at) =>
    skipped.includes(at) ? 'blocked' : at < firstBad ? 'passed' : 'failed';
  const verdicts = new Map([
    [versions[0], 'passed'],
    [versions.at(-1), 'failed'],
  ]);
  let left = versions;
  for (let next; (next = nextToTry(left, verdicts)); left = suspects(versions, verdicts))
    verdicts.set(next, verdictAt(versions.indexOf(next)));
  return { left, tried: verdicts.size };
}

test('it finds any pair within the promised number of installs', () => {
  void fc.assert(
    fc.property(fc.integer({ min: 2, max: 200 }), fc.nat(), (count, seed) => {
      const firstBad = 1 + (seed % (count - 1));
      const { left, tried } = search(count, firstBad);
      expect(left).toEqual([`0.${firstBad - 1}.0`, `0.${firstBad}.0`]);
      expect(tried).toBeLessThanOrEqual(Math.ceil(Math.log2(count - 1)) + 2);
    }),
  );
});

test('it steps around a release that cannot be judged, and says when one hides the answer', () => {
  expect(search(9, 7, [4]).left).toEqual(['0.6.0', '0.7.0']);
  expect(search(9, 4, [4]).left).toEqual(['0.3.0', '0.4.0', '0.5.0']);
});

test('releases are in the order of their numbers, from the good end', () => {
  const all = ['0.100.0', '0.9.0', '0.101.0', '0.101.0-beta.1', '0.8.0', '0.76.0'];
  const forwards = ['0.9.0', '0.76.0', '0.100.0', '0.101.0-beta.1', '0.101.0'];
  expect(releasesBetween(all, '0.9.0', '0.101.0')).toEqual(forwards);
  expect(releasesBetween(all, '0.101.0', '0.9.0')).toEqual(forwards.toReversed());
});
