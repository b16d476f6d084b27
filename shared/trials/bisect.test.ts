import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bisect } from './bisect.ts';

async function search(known, good, bad, verdictOn) {
  const tried = [];
  const runner = {
    async run({ release }) {
      tried.push(release);
      return { verdict: verdictOn(release) };
    },
  };
  return { ...(await bisect(runner, { good, bad, known, is_list_partial: false })), tried };
}

function searchNumbered(count, firstBad, skipped = []) {
  const known = Array.from({ length: count }, (_, at) => `0.${at}.0`);
  return search(known, known[0], known.at(-1), (release) => {
    const at = known.indexOf(release);
    if (skipped.includes(at)) return 'blocked';
    return at < firstBad ? 'passed' : 'failed';
  });
}

test('it finds any pair within the promised number of installs', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 200 }), fc.nat(), async (count, seed) => {
      const firstBad = 1 + (seed % (count - 1));
      const { last_good, first_bad, between, tried } = await searchNumbered(count, firstBad);
      expect([last_good, first_bad, between]).toEqual([
        `0.${firstBad - 1}.0`,
        `0.${firstBad}.0`,
        [],
      ]);
      expect(tried.length).toBeLessThanOrEqual(Math.ceil(Math.log2(count - 1)) + 2);
    }),
  );
});

test('it steps around a release that cannot be judged, and says when one hides the answer', async () => {
  expect(await searchNumbered(9, 7, [4])).toMatchObject({
    last_good: '0.6.0',
    first_bad: '0.7.0',
    between: [],
  });
  expect(await searchNumbered(9, 4, [4])).toMatchObject({
    last_good: '0.3.0',
    first_bad: '0.5.0',
    between: ['0.4.0'],
  });
});

test('releases are in the order of their numbers, from the good end', async () => {
  const known = ['0.100.0', '0.9.0', '0.101.0', '0.101.0-beta.1', '0.8.0', '0.76.0'];
  const between = async (good, bad) => {
    const ends = { [good]: 'passed', [bad]: 'failed' };
    return (await search(known, good, bad, (release) => ends[release] ?? 'blocked')).between;
  };
  const forwards = ['0.76.0', '0.100.0', '0.101.0-beta.1'];
  expect(await between('0.9.0', '0.101.0')).toEqual(forwards);
  expect(await between('0.101.0', '0.9.0')).toEqual(forwards.toReversed());
});
