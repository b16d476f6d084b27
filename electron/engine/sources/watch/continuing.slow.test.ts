// Which request continues which, on the real runtime.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ADAPTERS } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { outcome as verdictSentence } from '#shared/report/describe.ts';

const QUESTION = 'Where is the quince jam kept?';

test('two conversations side by side, with the same questions, are not mixed up', async ({
  operator,
}) => {
  const { report } = await operator.watch({ conversations: 2, queries: 2, history: 'attachments' });
  expect(report.model_requests.map(({ outcome }) => outcome).toSorted()).toEqual([
    'hit',
    'hit',
    'unjudged',
    'unjudged',
  ]);
  expect(
    report.model_requests.flatMap(({ continues }) => continues ?? []).toSorted((a, b) => a - b),
  ).toEqual([0, 1]);
});

test('a tool really runs, and a subagent, a title and a compaction are no misses', async ({
  operator,
}) => {
  operator.write('notes.txt', 'Quince');
  operator.write('CLAUDE.md', 'Be brief.');
  operator.write('.claude/settings.json', {});
  const replies = [
    { thinking: 'The notes will say.', tool: 'Read', input: { file_path: 'notes.txt' } },
    {
      tool: 'Agent',
      input: {
        description: 'Look',
        prompt: 'Look around',
        subagent_type: 'general-purpose',
        run_in_background: false,
      },
    },
  ];
  const habits = {
    queries: 1,
    questions: ['What do the notes in the pantry say?', '/compact', 'And now?', 'Sure?'],
    log: 'log',
    options: [{ title: null, tools: ['Read', 'Agent'] }],
  };
  const { report, stderr } = await operator.watch(
    habits,
    '--replies',
    operator.write('replies.json', replies),
  );
  expect(stderr).toContain('tool calls of the simulated model run for real');
  expect(readFileSync(join(operator.home, 'log'), 'utf8')).toContain('Quince');
  expect(
    report.model_requests
      .map((one) => `${one.purpose} ${one.outcome}`)
      .filter((line) => !line.startsWith('title')),
  ).toEqual([
    'prompt unjudged',
    'tool_result hit',
    'subagent unjudged',
    'tool_result hit',
    'other unjudged',
    'prompt unjudged',
    'prompt hit',
  ]);
  expect(report.findings.map(({ kind, fails }) => [kind, fails])).toEqual([
    ['unasked', false],
    ['unasked', false],
  ]);
  expect(report.warnings.at(-1).message).toMatch(
    /the project’s Claude Code configuration, and copies of your settings\.json/,
  );
});

test('/clear begins a conversation, and fails nothing', async ({ operator }) => {
  const { report } = await operator.watch({
    queries: 1,
    questions: [QUESTION, 'Sure?', '/clear', QUESTION, 'Sure?'],
  });
  expect(report.model_requests.map(({ continues }) => continues)).toEqual([null, 0, null, 2]);
  expect(report.verdict).toBe('passed');
});

test('each compaction begins anew, and the verdict says so', async ({ operator }) => {
  const questions = [
    'Where is it?',
    'Sure?',
    '/compact',
    'And the tea?',
    'Sure?',
    '/compact',
    'Why?',
    'Sure?',
  ];
  const { report } = await operator.watch({ queries: 1, questions });
  expect(report.verdict).toBe('passed');
  expect(verdictSentence(report)).toContain('Requests 4, 7 started over within a session');
});

test('a turn that Claude Code starts after a background task is continued like any other', async ({
  operator,
}) => {
  const input = {
    description: 'Look',
    prompt: 'Look around',
    subagent_type: 'general-purpose',
    run_in_background: true,
  };
  operator.write('replies.json', [{ tool: 'Agent', input }]);
  const client = { queries: 1, questions: 2, pauseMs: 8000, options: [{ tools: ['Agent'] }] };
  const { report } = await operator.watch(client, '--replies=replies.json');
  const main = report.model_requests.filter(({ purpose }) => purpose !== 'subagent');
  const [background, last] = main.slice(-2);
  expect([report.verdict, report.model_requests[last.continues]]).toEqual(['passed', background]);
});

test.for(ADAPTERS)(
  'under Claude Code’s own prompt and tools on %s, a rebuilt history fails and a resumed one loses nothing',
  async ([, adapter], { operator }) => {
    const preset = { type: 'preset', preset: 'claude_code' };
    const watching = async (history) =>
      (
        await operator.watch(
          { queries: 2, history, options: [{ tools: preset, systemPrompt: preset }] },
          '--adapter',
          adapter,
        )
      ).report;
    const rebuilt = await watching('messages');
    expect([rebuilt.verdict, rebuilt.reuse.lowest > 0.5]).toEqual(['failed', true]);
    expect((await watching('resume')).model_requests.map(({ lost_tokens }) => lost_tokens)).toEqual(
      [null, 0],
    );
  },
);

test('a rewind continues the request that it went back to', async ({ operator }) => {
  const { report } = await operator.watch({ queries: 2, questions: 2, history: 'rewind' });
  expect(
    report.model_requests.map(({ continues, outcome }) => [continues, outcome]).slice(2),
  ).toEqual([
    [0, 'hit'],
    [2, 'hit'],
  ]);
});

test('a CLAUDE.md that the client sends although Claude Code loads it is a finding', async ({
  operator,
}) => {
  const rules = Array.from(
    { length: 100 },
    (_, at) => `Rule ${at}: keep the jam on the top shelf.`,
  ).join('\n');
  operator.write('CLAUDE.md', rules);
  const { report } = await operator.watch({
    queries: 1,
    questions: [`${rules}\nWhere is it?`, 'Sure?'],
  });
  expect([report.verdict, report.findings]).toMatchObject([
    'passed',
    [{ kind: 'duplicate', tokens: expect.closeTo(rules.length / 4, -1) }],
  ]);
});
