// The real acpx, with no change to it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { acpxScenario } from '#fixtures/acpx.ts';
import { ADAPTER, ROOT, realAgent } from '#fixtures/operator.ts';
import { useRealRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';
import { causeNamed } from '#fixtures/runs.ts';
import { isMainConversation } from '#shared/requests/request.ts';

async function watchAcpx(operator, ...flags) {
  operator.write('notes.txt', 'The quince jam is on the top shelf.\n'.repeat(200));
  const replies = [
    { text: 'Jam.' },
    { tool: 'Read', input: { file_path: 'notes.txt' } },
    { text: 'Quince.' },
  ];
  const { report } = await operator.watch(
    acpxScenario(),
    '--replies',
    operator.write('replies.json', replies),
    ...flags,
  );
  expect(report.client).toMatchObject({
    name: 'acpx',
    version: '0.19.1',
    exit_code: 0,
    route: 'acp',
  });
  expect(operator.standIn.requests).toEqual([]);
  expect(await operator.leftovers()).toEqual([]);
  const own = report.model_requests.filter(isMainConversation);
  expect(own.map(({ purpose }) => purpose)).toEqual(['prompt', 'prompt', 'tool_result', 'prompt']);
  return { report, own };
}

test('on 0.76.0 it loses its whole prompt after a restart, with the model’s [1m]', async ({
  operator,
}) => {
  const { report, own } = await watchAcpx(operator);
  expect(report.verdict).toBe('failed');
  expect(own.map((one) => one.outcome)).toEqual(['unjudged', 'hit', 'hit', 'miss']);
  expect(own[3]).toMatchObject({
    cache_read_input_tokens: 0,
    lost_tokens: own[3].reusable_tokens,
    cause: {
      code: 'tools_changed',
      message: causeNamed('long_context').message,
      remedy: expect.stringContaining('ANTHROPIC_MODEL=claude-opus-5[1m]'),
    },
  });
  expect(report.findings).toContainEqual(
    expect.objectContaining({
      kind: 'unasked',
      remedy: expect.stringContaining('_meta.claudeCode.options.title'),
    }),
  );
});

test.for([
  ['with the model named', ['--runtime-env', 'ANTHROPIC_MODEL=claude-opus-5[1m]']],
  ['on 0.117.1', ['--adapter', realAgent('claude-agent-acp')]],
])('%s it loses nothing', async ([, flags], { operator }) => {
  const { report, own } = await watchAcpx(operator, ...flags);
  expect([report.verdict, ...own.map((one) => one.outcome)]).toEqual([
    'passed',
    'unjudged',
    'hit',
    'hit',
    'hit',
  ]);
});

test(
  'the README’s scenario leaves a real user’s home as it was, byte for byte',
  { timeout: 400_000 },
  async ({ operator }) => {
    operator.write('.gitconfig', '[user]\nname = Zoë Quillfeather');
    operator.write('.claude/CLAUDE.md', 'Label each jar.');
    operator.write('project/notes.txt', 'Quince');
    const acpx = (...args) =>
      operator.start(realAgent('acpx'), ['--ttl', '1', '--agent', ADAPTER, ...args], '', 'project');
    await acpx('sessions', 'new');
    await acpx('What is in the pantry?');
    await expect.poll(() => readdirSync(join(operator.home, '.acpx/queues'))).toEqual([]);
    await expect
      .poll(async () => (await operator.leftovers()).filter((one) => !one.endsWith('.jsonl')))
      .toEqual([]);
    expect(operator.standIn.requests).not.toEqual([]);
    const before = operator.snapshot('.npm');

    useRealRegistry(operator);
    const args = ['watch', '--json', '--copy=~/.acpx', '--', 'sh', join(ROOT, 'docs/acpx.sh')];
    for (const words of [args.toSpliced(2, 1), args])
      expect(JSON.parse((await operator.cli(words, '', 'project')).stdout).verdict).toBe('failed');

    expect(operator.snapshot('.npm')).toEqual(before);
    // The downloads went to the user's own cache, so that npx need not repeat them.
    expect(readdirSync(join(operator.home, '.npm/_npx'))).toHaveLength(2);
  },
);

test('its own JSON log imports as each turn’s totals', async ({ operator }) => {
  await operator.watch([
    'sh',
    '-c',
    `"${realAgent('acpx')}" --agent claude-agent-acp --format json exec Hello > log`,
  ]);
  const watched = operator.context.store.runs
    .report('last')
    .model_requests.find(isMainConversation);
  const { model_requests } = JSON.parse((await operator.cli(['import', '--json', 'log'])).stdout);
  expect(model_requests).toMatchObject([
    { is_turn_total: true, cache_creation_input_tokens: watched.cache_creation_input_tokens },
  ]);
});
