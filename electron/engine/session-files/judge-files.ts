// From session files to the rows of their requests. It can run in any thread.
import { rowsOf, type RequestRow } from '#shared/audit/rows.ts';
import { DEFAULTS } from '#shared/base/defaults.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { predecessorsOf } from '#shared/cache/continuation.ts';
import { judgeRequests, type JudgedRequest } from '#shared/cache/judge.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { digest } from '../base/digest.ts';
import type { FileJudgement, FileReading } from '../store/session-files.ts';
import { Redactor } from '../trace/redactor.ts';
import { entriesIn } from './entries.ts';
import { needsOf, offersOf, withEarlier, type SessionFacts } from './facts.ts';
import { linkRequests, type LinkedRequest } from './link.ts';
import { SessionReader, isSessionLine } from './reader.ts';

/** Unlike aliases and salted fingerprints, digests are the same in another file and on another day. */
class DigestingRedactor extends Redactor {
  /** A message spans several lines in a row. */
  #latest = { id: '', digest: digest('') };

  override alias(_kind: unknown, id: string): string {
    if (id !== this.#latest.id) this.#latest = { id, digest: digest(id) };
    return this.#latest.digest;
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
  const judged = new Map(
    rowsOf(judgeLinked(linked)).map((row, index) => [
      row.message,
      { row, original: linked[index]?.original },
    ]),
  );
  return files.map(({ answers }, position) => {
    const rows: RequestRow[] = [];
    for (const answer of answers) {
      const { row, original } = judged.get(answer.message.id) ?? {};
      const copy = answer === original ? 0 : position + 1;
      if (row) rows.push({ ...row, session: answer.session, client: answer.client, copy });
    }
    return rows;
  });
}

export function judgeAlone(facts: SessionFacts): FileJudgement {
  return { needs: needsOf(facts), offers: offersOf(facts), rows: judgeFiles([facts]).flat() };
}

/** `earlier` is what the store holds of the same file. Gives null if the file cannot be read. */
export type ReadFile = (path: string, earlier: string | null) => Promise<FileReading | null>;

async function readAndJudge(
  path: string,
  earlier: string | null,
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
  const facts = earlier
    ? withEarlier(reader.facts(), JSON.parse(earlier) as SessionFacts)
    : reader.facts();
  return {
    project: facts.project,
    project_name: facts.project_name,
    damaged_lines: damaged,
    facts: JSON.stringify(facts),
    ...judgeAlone(facts),
  };
}

export function fileReader(scrubber: Scrubber): ReadFile {
  const redactor = new DigestingRedactor(scrubber, 'third_party');
  return (path, earlier) => readAndJudge(path, earlier, redactor).catch(() => null);
}
