import type { JSX } from 'react';
import { describeAge } from '#shared/plan-usage/describe.ts';
import { isOperators, type StoredReading } from '#shared/plan-usage/reading.ts';
import { capitalize } from '#shared/base/text.ts';
import { formatLocal } from '#shared/base/time.ts';
import { ask } from '../../state/api.ts';
import { DeleteButton } from '../Dialog.tsx';
import { ReadingDialog, windowLines } from './ReadingForm.tsx';

function titleOf({ phase, run }: StoredReading): string {
  if (!phase) return 'Reading';
  return run ? `${capitalize(phase)} run ${run}` : 'Before a live run';
}

function Corrections({ reading }: { reading: StoredReading }): JSX.Element {
  const { id } = reading;
  return (
    <div className="row">
      <ReadingDialog
        id={`correction-${id}`}
        title={`Correct the reading of ${formatLocal(reading.taken_at)}`}
        opener={{ look: 'link', children: 'Correct…', 'aria-label': `Correct reading ${id}` }}
        destination={{ replace: id }}
        corrects={reading}
      />
      <DeleteButton
        what={`reading ${id}`}
        consequence="Any report that uses it is worked out again without it."
        remove={() => ask('deleteReading', id)}
      />
    </div>
  );
}

export function ReadingList({ readings }: { readings: StoredReading[] }): JSX.Element {
  return (
    <ul className="readings" aria-label="Readings">
      {readings.map((reading) => (
        <li key={reading.id}>
          <div>
            <p>
              <strong>{titleOf(reading)}</strong>{' '}
              <span className="muted">
                {formatLocal(reading.taken_at)} ({describeAge(reading)})
              </span>
            </p>
            {windowLines(reading).map((line) => (
              <p key={line}>{line}</p>
            ))}
            {reading.problems?.map((line) => (
              <p key={line}>{line}</p>
            ))}
            {reading.note && <p className="note">{reading.note}</p>}
          </div>
          {isOperators(reading.source) && <Corrections reading={reading} />}
        </li>
      ))}
    </ul>
  );
}
