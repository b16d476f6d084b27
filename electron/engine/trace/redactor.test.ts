// Whatever an agent sends, played through the client, the accounting, the store and the exports.
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { ACCOUNT, IDENTIFIERS } from '#fixtures/identity.ts';
import { GOOD, chunk, claudeTurn, endTurn, failure, occupancy, sdk } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { shippedRecording } from '../sources/replay/recording.ts';

const shipped = await shippedRecording();
const { steps } = shipped.connections[0];
const opening = steps.slice(
  0,
  steps.findIndex(({ sent }) => sent?.method === 'session/prompt') + 1,
);

function play(operator, messages) {
  const { id } = opening.at(-1).sent;
  const turn = messages.map((raw) => ({ received: 'method' in raw ? raw : { id, ...raw } }));
  const connections = [{ steps: [...opening, ...turn], fault: { code: 'adapter_exited' } }];
  return operator.run({ mode: 'replay' }, { recording: { ...shipped, connections } });
}

const MESSAGES = [
  ...claudeTurn(GOOD.initial),
  failure('No', 'unknown'),
  occupancy(9, { cost: { amount: 1, currency: 'USD' }, inputTokens: 3 }),
  sdk({ type: 'system', subtype: 'init', model: 'opus', apiKeySource: 'none', cwd: '/' }),
  sdk({ type: 'result', usage: GOOD.off, modelUsage: { opus: { inputTokens: 1 } } }),
  sdk({
    type: 'rate_limit_event',
    rate_limit_info: { unifiedWindows: { five_hour: { resetsAt: 1 } } },
  }),
  { id: 'a', method: 'fs/read_text_file', params: { path: '/' } },
  { error: { code: 1, message: 'No', data: { details: 'why' } } },
];

function pathsIn(value) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);
}

function put(value, [key, ...rest], leaf) {
  return { ...value, [key]: rest.length > 0 ? put(value[key], rest, leaf) : leaf };
}

/** Real messages, each with one of its fields, at any depth, replaced. */
const messagesWith = (leaf) =>
  fc.array(
    fc
      .constantFrom(...MESSAGES)
      .chain((message) =>
        fc.tuple(fc.constant(message), fc.constantFrom(...pathsIn(message)), leaf),
      )
      .map((parts) => put(...parts)),
    { minLength: 1, maxLength: 4 },
  );

test('a message with any field gone wrong still ends in a stored report', async ({ operator }) => {
  const leaf = fc.oneof(fc.jsonValue(), fc.constantFrom('__proto__', 1e308, -1, { toString: 1 }));
  await fc.assert(
    fc.property(messagesWith(leaf), async (messages) => {
      const report = await play(operator, messages);
      expect(report.reason?.code).not.toMatch(/^internal_error|^store_/);
      expect(operator.context.store.runs.report(report.id)).toEqual(report);
    }),
  );
});

test('an identifier in any field, in any letter case, is stored and exported nowhere', async ({
  operator,
}) => {
  const account = { plan: 'max', email: ACCOUNT.email, organization: ACCOUNT.organisation };
  const announcement = {
    method: '_auth/status_update',
    params: { authStatus: { kind: 'account', account } },
  };
  const identifier = fc.mixedCase(fc.constantFrom(...IDENTIFIERS, operator.home));
  const quoted = fc.tuple(fc.string(), identifier, fc.string()).map((parts) => parts.join(''));
  const leaf = fc.oneof(
    identifier,
    quoted,
    identifier.map((key) => ({ [key]: { inputTokens: 1 } })),
  );

  await fc.assert(
    fc.property(messagesWith(leaf), quoted, fc.nat(30), async (messages, answer, cut) => {
      const chunks = [answer.slice(0, cut), answer.slice(cut)].map(chunk);
      const report = await play(operator, [announcement, ...chunks, ...messages, endTurn()]);
      const exported = Object.keys(FORMATS).map((format) => exportReport(report, format));
      expect(operator.leaks(...exported)).toEqual([]);
      operator.context.store.runs.delete(report.id);
    }),
  );
});
