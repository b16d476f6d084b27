// From session files to the rows of their requests. It can run in any thread.
import { cellsOf, rowsOf, type RequestRow } from '#shared/audit/rows.ts';
import { DEFAULTS } from '#shared/base/defaults.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { predecessorsOf } from '#shared/cache/continuation.ts';
import { judgeRequests, type JudgedRequest } from '#shared/cache/judge.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { digest } from '../base/digest.ts';
import type { FileJudgement, FileReading } from '../store/session-files.ts';
import { Redactor } from '../trace/redactor.ts';
import { entriesIn } from './entries.ts';
import {
  needsOf,
  offersOf,
  packFacts,
  unpackFacts,
  withEarlier,
  type SessionFacts,
} from './facts.ts';
import { linkRequests, type LinkedRequest } from './link.ts';
import { SessionReader, isSessionLine } from './reader.ts';

/** Unlike aliases and salted fingerprints, digests are the same in another file and on another day. */
class DigestingRedactor extends Redactor {
  override alias(_kind: unknown, id: string): string {
    return digest(id);
  }

  override fingerprint(value: unknown): string {
    return digest(String(value).trim());
  }
}

/** In the same order as they are given. */
export function judgeLinked(linked: LinkedRequest[]): JudgedRequest[] {
  const { requests } = Ledger.of(linked.map(({ event }) => event));
  return judgeRequests(requests, predecessorsOf(requests, []), DEFAULTS.min_reuse);
}

/** Each file gets a row for every message that it holds, even as a copy, as it can be audited alone. */
export function judgeFiles(files: SessionFacts[]): RequestRow[][] {
  const linked = linkRequests(files);
  const rows = [...rowsOf(judgeLinked(linked))];
  const places = new Map(linked.map(({ original }, index) => [original.message.id, index]));
  return files.map(({ answers }, position) =>
    answers.map((answer) => {
      const place = Number(places.get(answer.message.id));
      const copy = answer === linked[place]?.original ? 0 : position + 1;
      return {
        ...(rows[place] as RequestRow),
        session: answer.session,
        client: answer.client,
        copy,
      };
    }),
  );
}

export function judgeAlone(facts: SessionFacts): FileJudgement {
  return {
    needs: needsOf(facts).join(' '),
    offers: offersOf(facts).join(' '),
    rows: judgeFiles([facts]).flat().map(cellsOf),
  };
}

export interface FileToRead {
  path: string;
  /** The facts that the store holds of it. */
  earlier: Uint8Array | null;
}

/** Gives null for a file that cannot be read. */
export type ReadFiles = (files: FileToRead[]) => Promise<(FileReading | null)[]>;

async function readAndJudge(
  { path, earlier }: FileToRead,
  redactor: Redactor,
): Promise<FileReading> {
  const reader = new SessionReader(path, redactor);
  let damaged = 0;
  for await (const entries of entriesIn(path)) {
    for (const { number, value, isCut } of entries) {
      if (value && isSessionLine(value)) reader.add(value);
      // A last line that is cut short is still being written.
      else if (!isCut || number === 1) damaged += 1;
    }
  }
  const known = earlier && unpackFacts(earlier);
  const facts = known ? withEarlier(reader.facts(), known) : reader.facts();
  return {
    project: facts.project,
    project_name: facts.project_name,
    damaged_lines: damaged,
    facts: packFacts(facts),
    ...judgeAlone(facts),
  };
}

export function fileReader(scrubber: Scrubber): ReadFiles {
  const redactor = new DigestingRedactor(scrubber, 'third_party');
  return async (files) => {
    const readings: (FileReading | null)[] = [];
    for (const file of files) readings.push(await readAndJudge(file, redactor).catch(() => null));
    return readings;
  };
}
