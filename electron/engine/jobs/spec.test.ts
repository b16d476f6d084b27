import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { ownThread } from '#fixtures/threads.ts';
import { readThread } from '../base/files.ts';
import { learnPutBack } from './put-back.ts';
import { gapsIn, scenarioFrom, specOf } from './spec.ts';

const stored = (operator, scenario) =>
  JSON.parse(JSON.stringify(specOf(operator.context, scenario)));

function watchOf({ home }, args, request = {}) {
  const client = { command: 'sh', args, env: {}, cwd: join(home, 'project'), output: 'progress' };
  return { kind: 'watch', client, request: { mode: 'rehearsal', runtime_env: [], ...request } };
}

test('a command comes back as it was, and its spec does not name the home folder', async ({
  operator,
}) => {
  const { home } = operator;
  const args = ['-c', `node '${home}/a.js' '${home}/b.js'`, 'cat ~/in-the-rehearsals-home'];
  operator.write('notes/jam.txt', 'Jam');
  const scenario = {
    ...watchOf(operator, args, { runtime_env: ['ENABLE_TOOL_SEARCH=false'], min_reuse: 0.5 }),
    copies: ['notes'],
    replies: [{ text: 'Quince' }],
    repliesFile: operator.write('replies.json', [{ text: 'Quince' }]),
  };
  const spec = stored(operator, scenario);
  expect(JSON.stringify(spec)).not.toMatch(/Quillfeather|Quince/);
  expect(await scenarioFrom(spec, home)).toEqual(scenario);
});

test('a spec that lost a secret does not run until the secret is put back', async ({
  operator,
}) => {
  const { home } = operator;
  const scenario = watchOf(operator, ['--token', 'hunter2', '--token', 'hunter3'], {
    runtime_env: ['DATABASE=hunter4'],
  });
  scenario.client.env = { PIN: 'hunter1' };
  const spec = stored(operator, scenario);
  expect(JSON.stringify(spec)).not.toContain('hunter');

  const gaps = gapsIn(spec, home);
  await expect(scenarioFrom(spec, home)).rejects.toThrow('was not stored in full');
  await expect(scenarioFrom(spec, home, gaps)).rejects.toThrow('was not stored in full');
  const filled = gaps.map(({ label, text }, at) => ({
    label,
    text: text.replace('[token]', `hunter${at + 1}`),
  }));
  expect(await scenarioFrom(spec, home, filled)).toMatchObject(scenario);
});

test('what was put back is not stored with the next result', ({ operator }) => {
  const gaps = [{ label: 'Word', text: 'jam:[token]@[email]/pantry' }];
  const typed = 'jam:plumjam77@quince88/pantry';
  learnPutBack(operator.context.scrubber, gaps, [{ label: 'Word', text: typed }]);
  const { words } = stored(operator, watchOf(operator, [typed])).client;
  expect(words[1].text).not.toMatch(/plumjam|quince/);
  expect(words[1].text).toMatch(/^jam:.*\/pantry$/);
});

test('commands that differ only in what is scrubbed have different specs', ({ operator }) => {
  const specWith = (mode) => stored(operator, watchOf(operator, [], { runtime_env: [mode] }));
  expect(specWith('MODE=one')).not.toEqual(specWith('MODE=two'));
});

test('a live watch comes back as a rehearsal, without its agreement or its limit', async ({
  operator,
}) => {
  const live = watchOf(operator, [], { mode: 'live', credits: 'off', max_requests: 2 });
  const { request } = await scenarioFrom(stored(operator, live), operator.home);
  expect(request).toEqual({ mode: 'rehearsal', runtime_env: [] });
});

test('a thread is read from its file again, unless that has changed', async ({ operator }) => {
  const threadFile = operator.write('own.json', ownThread(24));
  const thread = await readThread(threadFile);
  const scenario = {
    kind: 'procedure',
    request: { mode: 'rehearsal', grow: 2 },
    thread,
    threadFile,
  };
  const spec = stored(operator, scenario);
  expect(spec.thread).toEqual({
    path: expect.objectContaining({ text: '~/own.json' }),
    digest: expect.any(String),
  });
  expect(await scenarioFrom(spec, operator.home)).toEqual(scenario);
  operator.write('own.json', ownThread(30));
  await expect(scenarioFrom(spec, operator.home)).rejects.toThrow('has changed');
});

test('a watch’s command is in no report, and goes with its run', async ({ operator }) => {
  const { report } = await operator.watch(['true', 'marmalade', '--password=hunter2']);
  expect(operator.context.store.runSpecs.commandLine(report.id)).toBe(
    'true marmalade --password=[token]',
  );
  expect((await operator.cli(['show', 'last', '--log', '--json'])).stdout).not.toContain(
    'marmalade',
  );
  await operator.cli(['delete', report.id]);
  expect(readFileSync(join(operator.dataDir, 'store.sqlite')).includes('marmalade')).toBe(false);
});
