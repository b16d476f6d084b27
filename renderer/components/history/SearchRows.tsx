import { ChevronRight } from 'lucide-react';
import { useState, type JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import type { SearchEntry } from '#shared/fronts/history.ts';
import { OWN_CLIENT } from '#shared/report/summary.ts';
import { SEARCH_NAMES } from '#shared/trials/summary.ts';
import { ask } from '../../state/api.ts';
import { showSearch } from '../../state/navigation.ts';
import { Button } from '../Button.tsx';
import { DeleteButton } from '../Dialog.tsx';
import { Status } from '../Status.tsx';
import { Lost, NOTHING_SPENT, RunRow, Started } from './RunRow.tsx';

/** A search, with its trials folded under it. */
export function SearchRows({ search, trials, isFoundByTrials }: SearchEntry): JSX.Element {
  const { id, kind, status, headline, client, started_at, lost_tokens } = search;
  const [wasOpened, setOpened] = useState<boolean>();
  const isOpen = wasOpened ?? isFoundByTrials;
  return (
    <>
      <tr>
        <td>
          <Status status={status} text={headline} />
        </td>
        <th scope="row">
          <Button look="link" onClick={() => showSearch(id)}>
            {SEARCH_NAMES[kind]}
          </Button>
          <Started at={started_at} />
        </th>
        <td>
          {client ?? OWN_CLIENT}
          {trials.length > 0 && (
            <small>
              <Button look="quiet" aria-expanded={isOpen} onClick={() => setOpened(!isOpen)}>
                <ChevronRight className="icon" />
                {plural(trials.length, isFoundByTrials ? 'matching trial' : 'trial')}
              </Button>
            </small>
          )}
        </td>
        {NOTHING_SPENT}
        <Lost tokens={lost_tokens} />
        <td>
          {status !== 'running' && (
            <DeleteButton
              what={`search ${id}`}
              consequence="Its trials stay in the history as runs of their own."
              remove={() => ask('deleteSearch', id)}
            />
          )}
        </td>
      </tr>
      {isOpen && trials.map(({ name, run }) => <RunRow key={run.id} run={run} trial={name} />)}
    </>
  );
}
