// An audit reads file by file, in any order and over any time. An import reads all at once.
import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { toLines } from '#fixtures/logs.ts';
import { MODEL, usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { ALL_TIME } from '#shared/audit/span.ts';
import { MINUTE } from '#shared/base/time.ts';
import { audit } from '../jobs/audit.ts';
import { importFiles } from '../sources/import/import.ts';

const control = { signal: new AbortController().signal };

const stepArbitrary = fc.record({
  kind: fc.constantFrom('go_on', 'begin', 'fork', 'unused_fork', 'copy', 'resume', 'rebuild'),
  from: fc.nat(),
  minutes: fc.constantFrom(1, 1, 10, 90),
  readShare: fc.constantFrom(1, 1, 0.5, 0),
  lifetime: fc.constantFrom('ephemeral_1h_input_tokens', 'ephemeral_5m_input_tokens'),
  isSearch: fc.boolean(),
});

/** Plays the steps into session files, and keeps its own account of what was not read again. */
class Sessions {
  files = [];
  requests = [];
  notRead = 0;
  #time = Date.UTC(2021, 0, 12);
  #ids = 0;

  play(step) {
    this.#time += step.minutes * MINUTE;
    const from = this.requests[step.from % this.requests.length];
    if (!from || step.kind === 'begin') return this.#ask(this.#newFile([]), null, null, step);
    if (step.kind === 'go_on') return this.#ask(from.file, from, from.line.uuid, step);
    if (step.kind === 'resume') return this.#ask(this.#newFile([]), from, from.line.uuid, step);
    if (step.kind === 'rebuild') {
      const file = this.#newFile([]);
      const message = { ...from.line.message, id: this.#id(), usage: usage(0, 0, 0, 0) };
      return this.#ask(file, from, this.#add(file, null, 'assistant', message).uuid, step);
    }
    const past = from.file.lines.slice(0, from.file.lines.indexOf(from.line) + 1);
    const file = this.#newFile(step.kind === 'copy' ? past : this.#forked(past));
    if (step.kind !== 'unused_fork') this.#ask(file, from, file.lines.at(-1).uuid, step);
  }

  #id() {
    return `id-${(this.#ids += 1)}`;
  }

  /** The Agent SDK gives a fork's lines new uuids, and says where they came from. */
  #forked(lines) {
    const uuids = new Map(lines.map(({ uuid }) => [uuid, this.#id()]));
    return lines.map((line) => ({
      ...line,
      uuid: uuids.get(line.uuid),
      parentUuid: uuids.get(line.parentUuid) ?? line.parentUuid,
      forkedFrom: { sessionId: line.sessionId, messageUuid: line.uuid },
    }));
  }

  #newFile(past) {
    const sessionId = this.#id();
    const file = { sessionId, lines: past.map((line) => ({ ...line, sessionId })) };
    this.files.push(file);
    return file;
  }

  #add({ lines, sessionId }, parentUuid, type, message) {
    const timestamp = new Date(this.#time);
    lines.push({ type, uuid: this.#id(), parentUuid, sessionId, timestamp, message });
    return lines.at(-1);
  }

  #ask(file, previous, parent, { readShare, lifetime, isSearch }) {
    const reusable = previous?.cached ?? 0;
    const [read, cached] = [reusable * readShare, reusable + 5000];
    const question = this.#add(file, parent, 'user', { content: 'And then?' });
    const line = this.#add(file, question.uuid, 'assistant', {
      id: this.#id(),
      model: MODEL,
      content: [
        { type: 'text', text: `This is the answer called ${this.#id()}.` },
        ...(isSearch ? [{ type: 'tool_use', name: 'ToolSearch' }] : []),
      ],
      usage: { ...usage(2, cached - read, read, 7), cache_creation: { [lifetime]: cached - read } },
    });
    this.requests.push({ file, line, cached });
    this.notRead += reusable - read;
  }
}

const outline = (findings, countOf) =>
  findings
    .map((one) => [one.kind, one.message, one.evidence, one.tokens, countOf(one)].join())
    .sort();

test('an audit and an import agree on forks, resumes and rebuilds, however the audit met them', async ({
  operator,
}) => {
  const { context } = operator;
  const paths = [`${operator.home}/sessions`];
  const script = fc.array(fc.tuple(stepArbitrary, fc.option(fc.nat())), {
    minLength: 1,
    maxLength: 16,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(script, async (steps) => {
      rmSync(paths[0], { recursive: true, force: true });
      context.store.sessionFiles.erase();
      const sessions = new Sessions();
      const write = ({ sessionId, lines }) =>
        operator.write(`sessions/${sessionId}.jsonl`, toLines(lines));
      for (const [step, glimpse] of steps) {
        sessions.play(step);
        if (glimpse === null || glimpse % 2 === 0) continue;
        // An audit in between meets one file, whose parents it may never have seen.
        write(sessions.files[glimpse % sessions.files.length]);
        await audit(context, { paths, span: ALL_TIME }, control);
      }
      sessions.files.forEach(write);

      const audited = (await audit(context, { paths, span: ALL_TIME }, control)).audit;
      const { summary, findings } = await importFiles(context, { paths }, control);
      expect([audited.totals, audited.days]).toEqual([summary.totals, summary.days]);
      expect(outline(audited.findings, (one) => one.request_count)).toEqual(
        outline(findings, (one) => one.requests.length),
      );
      const { requests, lost_tokens, expired_tokens } = audited.totals;
      expect([requests, lost_tokens + expired_tokens]).toEqual([
        sessions.requests.length,
        sessions.notRead,
      ]);
    }),
    { numRuns: 60 },
  );
});
