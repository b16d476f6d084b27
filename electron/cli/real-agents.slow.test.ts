// Real agents other than the pinned one. They are large, so "npm run test:slow" installs them.
import { expect } from 'vitest';
import { realAgent } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const json = async (operator, ...args) =>
  JSON.parse((await operator.cli(['--json', ...args])).stdout);

test.for(['rehearsal', 'live'])(
  '0.117.1 is a candidate that compares with 0.76.0: %s',
  async (mode, { operator }) => {
    const run = (...args) => json(operator, 'run', '--mode', mode, '--credits', 'off', ...args);
    const newer = ['--adapter', realAgent('claude-agent-acp')];
    expect((await run(...newer)).reason?.code).toBe(
      mode === 'live' ? 'adapter_unpinned' : undefined,
    );

    const baseline = await run();
    const candidate = await run(...newer, '--candidate');
    expect(candidate).toMatchObject({
      verdict: 'passed',
      runtime: { adapter: '0.117.1', claude_code: '2.1.341', pinned: false },
    });
    const { result, markdown } = await json(operator, 'compare', baseline.id, candidate.id);
    expect(result).toBe('same');
    expect(markdown).toContain('adapter 0.117.1, Claude Code 2.1.341 (unpinned)');
    expect(operator.standIn.requests).toHaveLength(mode === 'live' ? 6 : 0);
    expect(await operator.leftovers()).toEqual([]);
  },
);

test('opencode reports each turn in the draft field, and leaves out a counter that is 0', async ({
  operator,
}) => {
  const options = { apiKey: 'made-up', baseURL: `${operator.standIn.url}/v1` };
  Object.assign(operator.env, {
    NO_PROXY: '127.0.0.1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'anthropic/claude-opus-5',
      provider: { anthropic: { options } },
    }),
  });
  const report = await json(operator, 'probe', '--yes', '--', realAgent('opencode'), 'acp');
  expect(report).toMatchObject({
    verdict: 'passed',
    descriptor: { reportsTokenUsage: true },
    scope: 'per_turn',
    turns: [
      { source: 'prompt_response', tokens: { cache_read_input_tokens: null } },
      { source: 'prompt_response', tokens: { cache_read_input_tokens: expect.any(Number) } },
    ],
  });
  // The third names the session, and no turn counts it.
  expect(operator.standIn.requests).toHaveLength(3);
  expect(await operator.leftovers()).toEqual([]);
});
