// What a client can do to a watch, staged with a scripted adapter so that it is quick.
import { expect } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';

const line = (message) => `echo '${JSON.stringify({ jsonrpc: '2.0', ...message })}'`;
const OPEN = line({ id: 1, method: 'session/load', params: { sessionId: 'native' } });
const PROMPT = line({
  id: 2,
  method: 'session/prompt',
  params: { sessionId: 'native', prompt: [] },
});
/** Asks once, waits for the answer's end, and then does `after` with the adapter still running. */
const asking = (after) => [
  'sh',
  '-c',
  `{ ${OPEN}; ${PROMPT}; until grep -qs stopReason said; do sleep 0.1; done; ${after}; } | claude-agent-acp > said`,
];

/** Live, as a rehearsal takes no answer that its simulator did not give. */
function flagsFor(operator) {
  return ['--mode=live', '--credits=off', '--max-requests=50', '--adapter', operator.script({})];
}

test.for([
  ['crashes', asking('kill -9 $$'), [], 'client_failed'],
  ['hangs', asking('sleep 600'), ['--timeout=8'], 'client_failed'],
  ['sends an endless line', asking('cat /dev/zero'), [], 'watch_too_large'],
  [
    'asks for another provider',
    asking(line({ id: 3, method: 'providers/set', params: {} })),
    [],
    'payer_changed',
  ],
])(
  'a client that %s keeps its counters, and leaves nothing',
  async ([, command, flags, code], { operator }) => {
    const { report } = await operator.watch(command, ...flagsFor(operator), ...flags);
    expect(report.reason.code).toBe(code);
    expect(report.model_requests).toMatchObject([usage(2, 8891, 0, 7)]);
    expect(operator.agentLog().map(({ method }) => method)).not.toContain('providers/set');
    await expect.poll(() => operator.leftovers()).toEqual([]);
  },
);

test('a line that is not JSON-RPC goes on unchanged and is named, and a batch cannot pass the limit', async ({
  operator,
}) => {
  const batch = `echo '[{"id":3,"method":"session/prompt","params":{}}]'; echo 7`;
  const { report } = await operator.watch(asking(batch), ...flagsFor(operator), '--max-requests=1');
  expect(report.reason.code).toBe('request_limit');
  expect(operator.agentLog().slice(-2)).toMatchObject([{ id: 2 }, 7]);
  expect(report.warnings.map(({ code }) => code)).toContain('lines_invalid');
});

test('a flood is stopped at the limit', async ({ operator }) => {
  const flood = `yes '${JSON.stringify({ method: 'session/cancel' })}'`;
  const { report } = await operator.watch(asking(flood), ...flagsFor(operator));
  expect(report.reason.code).toBe('watch_too_large');
  expect(report.model_requests).toHaveLength(1);
});

test('twenty adapters are all watched, and one that a daemon holds is ended', async ({
  operator,
}) => {
  const script = `exec 2> /dev/null
    for n in $(seq 20); do { ${OPEN}; ${PROMPT}; until [ -e over ]; do sleep 1; done; } | claude-agent-acp >> said 2>&1 & done
    until [ "$(grep -c stopReason said)" = 20 ]; do sleep 0.2; done`;
  const { report } = await operator.watch(['sh', '-c', script], ...flagsFor(operator));
  operator.write('over', '');
  expect(report.model_requests).toHaveLength(20);
  await expect.poll(() => operator.leftovers()).toEqual([]);
});

test.for([
  ['SIGINT', 'cancelled'],
  ['SIGKILL', 'interrupted'],
])(
  '%s to the console keeps the counters, and leaves no relay, adapter or login',
  async ([signal, verdict], { operator }) => {
    const running = operator.cli(['watch', ...flagsFor(operator), '--', ...asking('sleep 600')]);
    const { store } = operator.context;
    await expect.poll(() => store.runs.report('last').model_requests[0].output_tokens).toBe(7);
    process.kill(running.pid, signal);
    await running;
    // Before any other console has started.
    await expect.poll(() => operator.leftovers()).toEqual([]);
    store.recover();
    expect(store.runs.report('last')).toMatchObject({
      verdict,
      model_requests: [usage(2, 8891, 0, 7)],
    });
  },
);

test.for([
  [['--runtime-env', 'ANTHROPIC_BASE_URL=x'], 'would change who pays'],
  [['--runtime-env', 'NO_VALUE'], 'NAME=VALUE'],
  [['--replies', 'replies.json'], 'Unrecognized key: "txt"'],
])('%j is refused before anything starts', async ([flags, message], { operator }) => {
  operator.write('replies.json', [{ text: 'Yes', txt: 'No' }]);
  const { exitCode, stderr } = await operator.watch(['true'], ...flags);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
