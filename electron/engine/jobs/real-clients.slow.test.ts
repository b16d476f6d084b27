// Published clients as they come. What a mend prints is pasted into their scenarios, and has to work.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ADAPTER, ROOT, claudeOf, realAgent } from '#fixtures/operator.ts';
import { useRealRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';

const NEWEST = realAgent('claude-agent-acp');
const QUESTIONS = JSON.stringify(['What does this project do?', 'And how is it tested?']);

async function makeProject(operator, dependency) {
  operator.write('project/README.md', '# The pantry');
  operator.write('project/.gitignore', 'node_modules');
  operator.write('project/package.json', { dependencies: { [dependency]: '*' } });
  symlinkSync(
    join(ROOT, 'fixtures/real-agents/node_modules'),
    join(operator.home, 'project/node_modules'),
  );
  await operator.start('git', ['init', '-q'], '', 'project');
}

async function inProject(operator, ...args) {
  const { stdout, stderr, exitCode } = await operator.cli(['--json', ...args], '', 'project');
  return { ...JSON.parse(stdout), stderr, exitCode };
}

function codeIn(markdown) {
  return [...markdown.matchAll(/^```\n([^]*?)\n```/gm)].map(([, code]) => code);
}

const kindsIn = ({ findings }) => findings.map(({ kind }) => kind);
const lostIn = ({ stress }) =>
  stress.filter(({ result }) => result === 'lost').map(({ event }) => event);

function providerScenario(operator, pasted = '') {
  const script = `
    import { claudeCode } from 'ai-sdk-provider-claude-code';
    const model = claudeCode('sonnet', {
      systemPrompt: { type: 'preset', preset: 'claude_code' },
      settingSources: ['user', 'project'],
      ${pasted}
    });
    for (const text of ${QUESTIONS})
      console.log(await model.doGenerate({ prompt: [{ role: 'user', content: [{ type: 'text', text }] }] }));`;
  return ['--', 'node', operator.write('project/scenario.mjs', script)];
}

test(
  'an Agent SDK program gets options that its SDK takes, and an upgrade of that SDK',
  { timeout: 600_000 },
  async ({ operator }) => {
    await makeProject(operator, 'ai-sdk-provider-claude-code');
    const mend = await inProject(operator, 'mend', '--stress', ...providerScenario(operator));
    expect([mend.exitCode, mend.best, mend.partial, mend.untried_releases]).toEqual([
      1,
      null,
      0,
      ['0.77.0'],
    ]);
    expect(mend.stderr).toContain('trial 4 of 4');
    expect(mend.stderr).not.toContain('This is reply');
    expect(mend.markdown).toMatch(
      /A partial fix[^]*ai-sdk-provider-claude-code 4\.1\.0[^]*an upgrade may fix this/,
    );
    expect(mend.markdown).not.toMatch(new RegExp(`_meta|adapter|${mend.baseline}`));

    const pasted = providerScenario(operator, codeIn(mend.markdown).join('\n'));
    const report = await inProject(operator, 'watch', '--stress', ...pasted);
    expect([lostIn(report), kindsIn(report)]).toEqual([
      ['claude_md', 'new_day'],
      ['miss', 'miss'],
    ]);

    useRealRegistry(operator);
    const upgraded = await inProject(
      operator,
      'mend',
      '--stress',
      '--release',
      '0.77.0',
      ...providerScenario(operator),
    );
    expect(upgraded.trials[upgraded.best]).toMatchObject({
      sdk: '0.3.270',
      claude_code: '2.1.270',
      adapter: null,
      changes: [],
    });
    expect(upgraded.markdown).toMatch(
      /What was wrong[^]*puts the git status[^]*Block \d+ changed here/,
    );

    // The project now gets packages of its own, as a user's has.
    rmSync(join(operator.home, 'project/node_modules'));
    operator.write('project/package.json', {
      dependencies: { 'ai-sdk-provider-claude-code': '4.1.0' },
    });
    const commands = `npm install --ignore-scripts\n${codeIn(upgraded.markdown)[0]}`;
    expect((await operator.start('sh', ['-ec', commands], '', 'project')).exitCode).toBe(0);
    const after = await inProject(operator, 'watch', '--stress', ...providerScenario(operator));
    expect([after.verdict, after.runtime.sdk]).toEqual(['passed', '0.3.270']);
  },
);

test('an Agent SDK program is told when its new system prompt is ignored', async ({ operator }) => {
  await makeProject(operator, 'ai-sdk-provider-claude-code');
  const script = `
    import { query } from '@anthropic-ai/claude-agent-sdk';
    let resume;
    for (const prompt of ${QUESTIONS})
      for await (const message of query({ prompt, options: { resume, title: 'Pantry', systemPrompt: \`It is \${Date.now()}.\` } }))
        resume = message.session_id;`;
  const scenario = ['--', 'node', operator.write('project/clock.mjs', script)];
  const own = await inProject(operator, 'watch', ...scenario);
  expect([own.verdict, own.runtime.sdk, kindsIn(own)]).toEqual(['passed', '0.3.341', ['ignored']]);
  const older = await inProject(operator, 'watch', '--adapter', ADAPTER, ...scenario);
  expect([older.verdict, older.runtime.sdk, older.runtime.adapter]).toEqual([
    'failed',
    '0.3.257',
    null,
  ]);
});

function factoryScenario(operator, meta = '', exports = '') {
  const script = `
    import { AgentFactory } from 'acp-factory';
    const options = { agentMeta: { ${meta} }._meta };
    let id;
    for (const question of ${QUESTIONS}) {
      const agent = await AgentFactory.spawn('claude-code');
      const session = id
        ? await agent.loadSession(id, process.cwd(), [], options)
        : await agent.createSession(process.cwd(), options);
      id = session.id;
      for await (const update of session.prompt(question)) console.log(update.sessionUpdate);
      await new Promise((resolve) => setTimeout(resolve, 1_500));
      await agent.close();
    }`;
  operator.write('project/scenario.mjs', script);
  return ['--adapter', ADAPTER, '--', 'sh', '-c', `${exports}\nnode scenario.mjs`];
}

test(
  'acp-factory gets variables and a field that work, and is told whose model changes',
  { timeout: 600_000 },
  async ({ operator }) => {
    await makeProject(operator, 'acp-factory');
    const mend = await inProject(operator, 'mend', '--stress', ...factoryScenario(operator));
    expect(mend.markdown).toMatch(
      /acp-factory 0\.1\.14[^]*overrides the model of every user who chose a different one/,
    );
    const [exports, meta] = codeIn(mend.markdown);
    const report = await inProject(
      operator,
      'watch',
      '--stress',
      ...factoryScenario(operator, meta, exports),
    );
    expect([lostIn(report), kindsIn(report)]).toEqual([
      ['claude_md', 'new_day'],
      ['miss', 'miss'],
    ]);
  },
);

test('claude -p runs on a chosen release, and one that cannot is named as what it is', async ({
  operator,
}) => {
  mkdirSync(join(operator.home, 'project'));
  const ask = (claude) => `
    "${claude}" -p --append-system-prompt "It is $$1." 'What does this project do?' </dev/null
    "${claude}" -p --append-system-prompt "It is $$2." --continue 'And how is it tested?' </dev/null`;
  operator.env.PATH += `:${dirname(claudeOf(ADAPTER))}`;
  const watch = (claude, ...flags) =>
    inProject(operator, 'watch', ...flags, '--', 'sh', '-c', ask(claude));

  const own = await watch('claude');
  expect([own.verdict, own.client.route, own.runtime.claude_code]).toEqual([
    'failed',
    'cli',
    '2.1.257',
  ]);
  expect(own.findings.map(({ remedy }) => remedy).join()).toMatch(/set --model to/);
  const chosen = await watch('claude', '--adapter', NEWEST);
  expect([chosen.verdict, chosen.runtime.claude_code]).toEqual(['passed', '2.1.341']);
  expect(kindsIn(chosen)).toContain('ignored');
  const fixed = await watch(claudeOf(ADAPTER), '--adapter', NEWEST);
  expect([fixed.reason.code, fixed.runtime]).toMatchObject([
    'relay_unused',
    { adapter: null, claude_code: '2.1.257' },
  ]);
});
