import { expect, test } from 'vitest';
import { GOOD, claudeTurn, messageDelta, messageStart, sdk } from '#fixtures/messages.ts';
import { traceOf } from '#fixtures/runs.ts';
import { Ledger } from '../requests/ledger.ts';
import { breachOf, refusalOf } from './gate.ts';

const answered = () => claudeTurn(GOOD.initial);
const saying = (rate_limit_info) => [
  sdk({ type: 'rate_limit_event', rate_limit_info }),
  ...answered(),
];
const callingTool = () => [messageStart(GOOD.initial), messageDelta({}, 'tool_use')];
const TITLE = { type: 'request', session: null, purpose: 'title', at: 0 };

/** Whether the next prompt is refused, and whether the runtime is ended at once. */
function gate(turns, given, more = []) {
  const ledger = Ledger.of([...traceOf(turns).filter(({ type }) => type !== 'closed'), ...more]);
  const rules = { credits: 'off', setAside: [], limit: 10, isOnePerPrompt: false, ...given };
  return [refusalOf, breachOf].map(
    (check) => check(rules, ledger, ledger.connections[0])?.code ?? null,
  );
}

test.for([
  ['under the limit', [answered()], { limit: 2 }, [], [null, null]],
  [
    'at the limit, the last answer may still come',
    [answered()],
    { limit: 1 },
    [],
    ['request_limit', null],
  ],
  ['a title counts', [answered()], { limit: 2 }, [TITLE], ['request_limit', null]],
  ['past the limit', [answered()], { limit: 1 }, [TITLE], ['request_limit', 'request_limit']],
  [
    'a prompt that has yet to leave counts',
    [answered(), []],
    { limit: 3 },
    [TITLE],
    ['request_limit', null],
  ],
  [
    'a tool’s result would pass the limit',
    [callingTool()],
    { limit: 1 },
    [],
    ['request_limit', 'request_limit'],
  ],
  [
    'overage with credits off',
    [saying({ overageStatus: 'allowed' })],
    {},
    [],
    ['overage_possible', 'overage_possible'],
  ],
  [
    'overage that was allowed',
    [saying({ status: 'rejected', rateLimitType: 'five_hour', isUsingOverage: true })],
    { credits: 'allowed' },
    [],
    [null, null],
  ],
  [
    'a plan limit',
    [saying({ status: 'rejected', rateLimitType: 'five_hour' })],
    {},
    [],
    ['rate_limited', 'rate_limited'],
  ],
  ['a refusal that names no limit', [saying({ status: 'rejected' })], {}, [], [null, null]],
])('%s', ([, turns, rules, more, expected]) => {
  expect(gate(turns, rules, more)).toEqual(expected);
});
