// Remembers the lines that Claude Code adds to a rehearsal's transcripts, notes which of them a
// rebuilt transcript lacks, and can put them back.
import { randomUUID } from 'node:crypto';
import { readFile, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { tryJson } from '#shared/base/input.ts';
import type { MissingLine, Place } from '#shared/trials/missing-lines.ts';
import { textOf } from '#shared/thread/thread.ts';
import {
  blocksOfLine,
  holdsToolResult,
  isMessage,
  latestBranch,
  transcriptLineSchema,
  type TranscriptLine,
} from '#shared/thread/transcript.ts';
import { digest } from '../../base/digest.ts';
import type { Fields } from './fields.ts';

type Attachment = MissingLine['attachment'];

/** It freezes the system prompt, which would hide a change of it and mend nothing. */
const SNAPSHOT = 'prompt_snapshot';

/** A point in a conversation, between one party's lines and the other's. */
interface Gap {
  place: Place;
  /** The last message line before it. */
  after: TranscriptLine | undefined;
  attachments: Attachment[];
}

const rawLineSchema = transcriptLineSchema.loose();

async function readLines(path: string): Promise<(TranscriptLine & Fields)[]> {
  const text = await readFile(path, 'utf8').catch(() => '');
  return text.split('\n').flatMap((line) => tryJson(rawLineSchema, line) ?? []);
}

/** By all that the user had said until then, which is the same in a rebuilt transcript. */
function gapsIn(lines: TranscriptLine[]): Map<string, Gap> {
  let gap: Gap = { place: 'start', after: undefined, attachments: [] };
  let key = '';
  const gaps = new Map([[key, gap]]);
  for (const line of latestBranch(lines)) {
    if (line.attachment && line.attachment.type !== SNAPSHOT) gap.attachments.push(line.attachment);
    if (!isMessage(line) || line.isMeta) continue;
    const isQuestion = line.type === 'user' && !holdsToolResult(line);
    const place = isQuestion
      ? key
        ? 'question'
        : 'first_question'
      : line.type === 'user'
        ? 'tool_result'
        : 'answer';
    if (isQuestion || place !== gap.place) {
      key = digest([key, isQuestion ? textOf(blocksOfLine(line)) : place]);
      gaps.set(key, (gap = { place, after: line, attachments: [] }));
    }
    gap.after = line;
  }
  return gaps;
}

/** Each line that hung on `after` then hangs on the last of the new ones. */
function insert(lines: (TranscriptLine & Fields)[], { after, attachments }: Gap): void {
  const at = lines.findIndex((line) => line === after);
  const { sessionId, cwd, timestamp }: Partial<TranscriptLine & Fields> =
    lines[Math.max(at, 0)] ?? {};
  const uuids = [after?.uuid ?? null, ...attachments.map(() => randomUUID())];
  for (const line of lines)
    if (line.uuid && (line.parentUuid ?? null) === uuids[0]) line.parentUuid = uuids.at(-1);
  lines.splice(
    at + 1,
    0,
    ...attachments.map((attachment, index) => ({
      type: 'attachment',
      attachment,
      uuid: uuids[index + 1],
      parentUuid: uuids[index],
      sessionId,
      cwd,
      timestamp,
    })),
  );
}

export class ContextLines {
  readonly addsLines: boolean;
  readonly #known = new Map<string, Attachment[]>();
  readonly #missing = new Map<string, MissingLine>();
  readonly #folders = new Set<string>();

  constructor(addsLines: boolean) {
    this.addsLines = addsLines;
  }

  /** One of each type for each place. */
  get missing(): MissingLine[] {
    return [...this.#missing.values()];
  }

  /** A client can remove or overwrite a transcript as soon as its adapter has ended. */
  async learn(): Promise<void> {
    for (const folder of this.#folders)
      for (const name of await readdir(folder).catch(() => []))
        for (const [key, { attachments }] of gapsIn(await readLines(join(folder, name))))
          if (attachments.length > (this.#known.get(key)?.length ?? 0))
            this.#known.set(key, attachments);
  }

  /** `path` is the transcript of a session that is about to be opened, if it has one. */
  async beforeOpening(path: string): Promise<void> {
    this.#folders.add(dirname(path));
    await this.learn();
    const lines = await readLines(path);
    if (lines.length === 0) return;
    const lacking = [...gapsIn(lines)]
      .map(([key, gap]) => ({
        ...gap,
        attachments: (this.#known.get(key) ?? []).filter(
          ({ type }) => !gap.attachments.some((own) => own.type === type),
        ),
      }))
      .filter(({ attachments }) => attachments.length > 0);
    for (const { place, attachments } of lacking)
      for (const attachment of attachments)
        this.#missing.set(`${place} ${String(attachment.type)}`, { place, attachment });
    if (!this.addsLines || lacking.length === 0) return;
    for (const gap of lacking) insert(lines, gap);
    await writeFile(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
}
