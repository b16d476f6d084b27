// Finds runs by what a row of the history shows.
import { escapeRegExp, statusLabel } from '../base/text.ts';
import { formatLocal } from '../base/time.ts';
import { describeKind, describeReuse, describeVersions } from './describe.ts';
import type { RunSummary } from './summary.ts';

function shownIn(run: RunSummary): string {
  const { id, kind, verdict, model, runtime, started_at, reuse, alerts = [], note } = run;
  return [
    [id, kind, statusLabel(verdict), describeKind(run), ...alerts, run.client, model, note],
    [describeVersions(runtime), runtime.pinned ? 'pinned' : '', `Reuse ${describeReuse(reuse)}`],
    [started_at, formatLocal(started_at)],
  ]
    .flat()
    .join(' ');
}

/** A word has to begin one of the row's, so that "pinned" does not find "unpinned", nor "0%" "100%". */
function patternOf(word: string): RegExp {
  const escaped = escapeRegExp(word);
  if (/^\p{L}+$/u.test(word)) return new RegExp(`(?<![a-z])${escaped}`, 'i');
  if (/^[\d.]+%$/.test(word)) return new RegExp(`(?<![\\d.])${escaped}`);
  return new RegExp(escaped, 'i');
}

export function hasAllWords(filter: string): (text: string) => boolean {
  const patterns = (filter.match(/[^\s,]+/g) ?? []).map(patternOf);
  return (text) => patterns.every((pattern) => pattern.test(text));
}

export function runsMatching(filter: string, runs: RunSummary[]): RunSummary[] {
  const isMatch = hasAllWords(filter);
  return runs.filter((run) => isMatch(shownIn(run)));
}
