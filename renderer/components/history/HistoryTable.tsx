import type { JSX } from 'react';
import type { HistoryEntry } from '#shared/fronts/history.ts';
import { Scroller } from '../content.tsx';
import { RunRow } from './RunRow.tsx';
import { SearchRows } from './SearchRows.tsx';

interface Props {
  label: string;
  entries: HistoryEntry[];
}

export function HistoryTable({ label, entries }: Props): JSX.Element | null {
  if (entries.length === 0) return null;
  return (
    <Scroller label={`Table of ${label.toLowerCase()}`}>
      <table className="history" aria-label={label}>
        <thead>
          <tr>
            <th>Result</th>
            <th>Run</th>
            <th>Client</th>
            <th className="figure">Spent</th>
            <th className="figure">Tokens lost</th>
            <th>
              <span className="unseen">Delete</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) =>
            'run' in entry ? (
              <RunRow key={entry.run.id} run={entry.run} />
            ) : (
              <SearchRows key={entry.search.id} {...entry} />
            ),
          )}
        </tbody>
      </table>
    </Scroller>
  );
}
