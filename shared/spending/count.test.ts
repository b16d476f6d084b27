import { expect, test } from 'vitest';
import { GOOD, claudeTurn, endTurn, failure, sdk } from '#fixtures/messages.ts';
import { traceOf } from '#fixtures/runs.ts';
import { Ledger } from '../requests/ledger.ts';
import { countRequests } from './count.ts';

const retry = (error_status) => sdk({ type: 'system', subtype: 'api_retry', error_status });
const REQUESTING = sdk({ type: 'system', subtype: 'status', status: 'requesting' });
const logged = (more) => ({
  type: 'request',
  session: null,
  purpose: 'other',
  connection: 0,
  at: 0,
  ...more,
});
const STOPPED = { type: 'stopped', fault: { code: 'request_limit' }, at: 0 };

test.for([
  ['an answer', claudeTurn(GOOD.initial), [], [1, 0, 0]],
  ['an error of the service’s', [failure('API Error: 429 Slow down')], [], [1, 0, 1]],
  ['a prompt with no answer', [], [], [0, 1, 0]],
  [
    'a prompt that a working log lacks',
    [],
    [{ type: 'nothing_left', connection: 0, at: 0 }],
    [0, 0, 0],
  ],
  ['retries after errors', [REQUESTING, retry(529), retry(500)], [], [2, 1, 2]],
  ['retries that reached nobody', [REQUESTING, retry(null), retry(null)], [], [0, 3, 0]],
  [
    'a turn that shows no raw messages, and two logged lines',
    [endTurn()],
    Array(2).fill(logged({ is_body_lost: true })),
    [2, 0, 0],
  ],
  ['permission checks', [], [logged(), logged()], [2, 0, 0]],
  ['permission checks that were stopped', [], [logged(), logged(), STOPPED], [1, 1, 0]],
  [
    'an answer whose request’s file was cut',
    claudeTurn(GOOD.initial),
    [logged({ is_body_lost: true })],
    [1, 0, 0],
  ],
])('%s', ([, turn, more, [sent, unconfirmed, failed]]) => {
  const ledger = Ledger.of([...traceOf([turn]), ...more]);
  expect(countRequests(ledger)).toEqual({ sent, unconfirmed, failed });
});
