// From session files to the rows of their requests. It can run in any thread.
import { packRows, rowsOf, type RequestRow } from '#shared/audit/rows.ts';
import { DEFAULTS } from '#shared/base/defaults.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { predecessorsOf } from '#shared/cache/continuation.ts';
import { judgeRequests, type JudgedRequest } from '#shared/cache/judge.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { digest } from '../base/digest.ts';
import type { FileJudgement, FileReading } from '../store/session-files.ts';
import { Redactor } from '../trace/redactor.ts';
import {
  needsOf,
  offersOf,
  packFacts,
  unpackFacts,
  withEarlier,
  type SessionFacts,
} from './facts.ts';
import { linkRequests, type LinkedRequest } from './link.ts';
import { LogFacts } from './logs/log-facts.ts';
import { readFile } from './read-file.ts';
import { SessionReader } from './reader.ts';
import { SESSION_FILE } from './session-file.ts';

/** Unlike aliases and salted fingerprints, digests are the same in another file and on another day. */
class DigestingRedactor extends Redactor {
  override aliasOfDigest(_kind: unknown, idDigest: string): string {
    return idDigest;
  }

  override fingerprint(value: unknown): string {
    return digest(String(value).trim());
  }
}

export function judgeLinked(linked: LinkedRequest[]): JudgedRequest[] {
  const { requests } = Ledger.of(linked.map(({ event }) => event));
  return judgeRequests(requests, predecessorsOf(requests, []), DEFAULTS.min_reuse);
}

/** Each file gets a row for every message that it holds, even as a copy, as it can be audited alone. */
export function judgeFiles(files: SessionFacts[]): RequestRow[][] {
  const linked = linkRequests(files);
  // An advisor's passes have rows of their own, under their request's message.
  const rows = Map.groupBy(rowsOf(judgeLinked(linked)), ({ message }) => message);
  const originals = new Set(linked.map(({ original }) => original));
  return files.map(({ answers }, position) => {
    const own: RequestRow[] = [];
    for (const answer of answers) {
      const { message, session, client } = answer;
      const copy = originals.has(answer) ? 0 : position + 1;
      for (const row of rows.get(message.id) ?? []) own.push({ ...row, session, client, copy });
    }
    return own;
  });
}

export function judgeAlone(facts: SessionFacts): FileJudgement {
  return {
    needs: needsOf(facts).join(' '),
    offers: offersOf(facts).join(' '),
    rows: packRows(judgeFiles([facts]).flat()),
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
  const session = new SessionReader(path, redactor);
  let reader: SessionReader | LogFacts = session;
  const { skipped } = await readFile(path, (format) => {
    if (format === SESSION_FILE) return { read: (line) => session.add(line), end: () => {} };
    reader = new LogFacts(path, redactor.scrubber);
    return format.begin(reader.sink).openFile(path);
  });
  // A last line that is cut short is still being written.
  const damaged = skipped.filter(({ code, number }) => code !== 'line_cut' || number === 1);
  const known = earlier && unpackFacts(earlier);
  const facts = known ? withEarlier(reader.facts(), known) : reader.facts();
  return {
    project: facts.project,
    project_name: facts.project_name,
    damaged_lines: damaged.length,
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
