// What each released format wrote, and what scripts then read from it. These files never change.
import { cpSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { factsOfAll } from '#engine/session-files/rejudge.ts';
import { FORMAT } from '#engine/store/database.ts';
import { ROOT, filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const FOLDER = join(ROOT, 'fixtures/formats');
const RELEASED = readdirSync(FOLDER);

/** Sentences are no part of a format, and may be reworded. The user's own `note` is not among them. */
const PROSE_FIELDS = new Set([
  'evidence',
  'message',
  'remedy',
  'recurrence',
  'not_proven',
  'not_tried',
]);

/** A cause's `evidence` is a code, and a code has no space. */
function anySentence(value) {
  if (Array.isArray(value)) return value.map(anySentence);
  return typeof value === 'string' && value.includes(' ') ? expect.stringMatching(/\S/) : value;
}

function withAnyWording(field, value) {
  return PROSE_FIELDS.has(field) ? anySentence(value) : value;
}

test('the current format has a fixture', () => {
  expect(RELEASED).toContain(String(FORMAT));
});

test.for(RELEASED)('a store of format %s opens whole', async (format, { operator }) => {
  cpSync(join(FOLDER, format, 'store.sqlite'), join(operator.dataDir, 'store.sqlite'));
  const text = readFileSync(join(FOLDER, format, 'outputs.json'), 'utf8');
  const outputs = JSON.parse(text, withAnyWording);
  for (const [command, output] of Object.entries(outputs)) {
    const { stdout } = await operator.cli([...command.split(' '), '--json']);
    // A later release can have more to warn of.
    const kept = output.warnings?.map((warning) => expect.objectContaining(warning));
    const expected = kept ? { ...output, warnings: expect.arrayContaining(kept) } : output;
    expect(JSON.parse(stdout), command).toMatchObject(expected);
  }
  expect((await operator.cli(['show', 'last', '--log'])).stdout).toContain('sent session/prompt');
});

test.for(RELEASED)('a recording of format %s replays', async (format, { operator }) => {
  const recording = join(FOLDER, format, 'recording.json');
  expect((await operator.cli(['run', '--recording', recording])).exitCode).toBe(0);
});

test.for(RELEASED)(
  'what is deleted from a store of format %s is gone from every file, all of which are private',
  async (format, { operator }) => {
    cpSync(join(FOLDER, format, 'store.sqlite'), join(operator.dataDir, 'store.sqlite'));
    const [{ id }] = JSON.parse((await operator.cli(['list', '--json'])).stdout);
    expect((await operator.cli(['delete', id])).exitCode).toBe(0);
    const stores = filesUnder(operator.dataDir).filter((path) => path.includes('.sqlite'));
    expect(
      stores.map((path) => [statSync(path).mode & 0o777, readFileSync(path).includes(id)]),
    ).toEqual(stores.map(() => [0o600, false]));
  },
);

test('a mend of format 4 opens with its trials and its spec', ({ operator }) => {
  cpSync(join(FOLDER, '4/store.sqlite'), join(operator.dataDir, 'store.sqlite'));
  const { searches } = operator.context.store;
  const [mend] = searches.list();
  expect(mend.trials.map(({ verdict }) => verdict)).toEqual(['failed', 'failed', 'passed']);
  expect(searches.specOf(mend.id).client.words[1].text).toBe('~/client.mjs');
});

test('format 4 keeps what an audit read of a file that is gone', ({ operator }) => {
  cpSync(join(FOLDER, '4/store.sqlite'), join(operator.dataDir, 'store.sqlite'));
  const { store } = operator.context;
  const [file] = store.sessionFiles.list();
  const reads = factsOfAll(store, [file.id])[0].answers.map(
    ({ message }) => message.usage.cache_read_input_tokens,
  );
  expect(reads).toEqual([0, 100, 200, 300]);
});
