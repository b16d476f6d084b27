// Finds results by what their row shows, in the window's history or in the command line's list.
import { escapeRegExp, statusLabel } from '../base/text.ts';
import { formatShare } from '../base/figures.ts';
import { formatLocal } from '../base/time.ts';
import { VERDICTS } from '../messages/reasons.ts';
import { describeKind, describeVersions } from './describe.ts';
import { clientName, type RunSummary } from './summary.ts';

export interface Searchable {
  /** A word such as "passed" is looked for here and in the note, and not in "1 of 2 passed". */
  verdict: string;
  note: string;
  /** Whatever else the row shows. */
  texts: (string | null | undefined)[];
}

function searchableOf(run: RunSummary): Searchable {
  const { id, kind, verdict, model, runtime, started_at, reuse, alerts = [], note } = run;
  const versions = [describeVersions(runtime), runtime.pinned ? 'pinned' : ''];
  const times = [started_at, formatLocal(started_at)];
  const names = [id, kind, describeKind(run), clientName(run), model];
  return {
    verdict: statusLabel(verdict),
    note,
    texts: [...names, ...alerts, ...versions, ...times, `Reuse ${formatShare(reuse.lowest)}`],
  };
}

function patternOf(word: string): RegExp {
  const escaped = escapeRegExp(word);
  // A word has to begin one of the row's, so that "pinned" does not find "unpinned".
  if (/^\p{L}+$/u.test(word)) return new RegExp(`(?<![\\p{L}\\d])${escaped}`, 'iu');
  // A short number has to stand alone, so that "77" finds "PR 77" and no id, time or version.
  if (/^\d{1,3}$/.test(word)) return new RegExp(`(?<!\\w|\\d[.:-])${escaped}(?![\\w%]|[.:-]\\d)`);
  // "0%" must not find "100%".
  if (/^[\d.]+%$/.test(word)) return new RegExp(`(?<![\\d.])${escaped}`);
  return new RegExp(escaped, 'i');
}

export function hasAllWords(filter: string): (row: Searchable) => boolean {
  const words = (filter.match(/[^\s,]+/g) ?? []).map((word) => ({
    pattern: patternOf(word),
    isVerdict: VERDICTS.some((verdict) => verdict === word.toLowerCase()),
  }));
  return ({ verdict, note, texts }) => {
    const own = `${verdict} ${note}`;
    const all = [own, ...texts].join(' ');
    return words.every(({ pattern, isVerdict }) => pattern.test(isVerdict ? own : all));
  };
}

export function runsMatching(filter: string, runs: RunSummary[]): RunSummary[] {
  const isMatch = hasAllWords(filter);
  return runs.filter((run) => isMatch(searchableOf(run)));
}
