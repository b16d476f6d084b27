import { expect, test } from 'vitest';
import { reportOf } from '#fixtures/runs.ts';
import { formatLocal } from '../base/time.ts';
import { runsMatching } from './search.ts';
import { summarize } from './summary.ts';

const run = (id, pinned, started_at) => ({
  id,
  started_at,
  kind: 'procedure',
  mode: 'live',
  verdict: 'passed',
  model: 'claude-opus-5',
  note: '',
  runtime: { adapter: '0.76.0', claude_code: '2.1.257', pinned },
  reuse: { lowest: 1, passed: 1, of: 1 },
});
const runs = [run('a1', true, '2026-03-10T12:00:00Z'), run('b2', false, '2026-04-10T12:00:00Z')];

test.for([
  ['pinned', ['a1']],
  ['UNPINNED opus', ['b2']],
  [formatLocal(runs[1].started_at), ['b2']],
  ['2026-03', ['a1']],
  ['(', ['b2']],
])('“%s” finds %j', ([filter, ids]) => {
  expect(runsMatching(filter, runs).map(({ id }) => id)).toEqual(ids);
});

test.for([
  ['claude-opus-5, adapter 0.76.0, Claude Code 2.1.257', 1],
  ['Reuse 100%', 1],
  ['Reuse 0%', 0],
])('%j, as a row shows it, finds %i', ([filter, count]) => {
  expect(runsMatching(filter, [summarize(reportOf())])).toHaveLength(count);
});

test.for([
  ['passed', ['77ab12cd', 'c3']],
  ['failed', ['b2']],
  ['PR 77', ['c3']],
  ['#77', []],
  ['77ab', ['77ab12cd']],
  ['0.77', ['b2']],
  ['10', []],
])('among repeats, notes and ids, “%s” finds %j', ([filter, ids]) => {
  const [first] = runs;
  const others = [
    { ...first, id: '77ab12cd' },
    {
      ...first,
      id: 'b2',
      verdict: 'failed',
      reuse: { lowest: 0, passed: 1, of: 2 },
      runtime: { ...first.runtime, adapter: '0.77.0' },
    },
    { ...first, id: 'c3', note: 'For PR 77.' },
  ];
  expect(runsMatching(filter, others).map(({ id }) => id)).toEqual(ids);
});
