import type { JSX } from 'react';
import {
  fixesOf,
  mendHeadline,
  mendOutcome,
  mendSections,
  mendStatus,
  trialTable,
} from '#shared/mend/describe-mend.ts';
import type { Mend } from '#shared/mend/mend.ts';
import { Notice, Remedy } from '../../components/Notice.tsx';
import { toneOf } from '../../components/Status.tsx';
import { DataTable, Sections } from '../../components/content.tsx';
import { openRun } from '../../state/moves.ts';

export function MendResult({ mend, hasEnded }: { mend: Mend; hasEnded: boolean }): JSX.Element {
  const table = trialTable(mend);
  return (
    <>
      {hasEnded && (
        <Notice tone={toneOf(mendStatus(mend))}>
          <h2>{mendHeadline(mend)}</h2>
          <p>{mendOutcome(mend)}</p>
        </Notice>
      )}
      {fixesOf(mend).map(({ title, instructions }) => (
        <section key={title} className="stack tight">
          <h2>{title}</h2>
          {instructions.map(({ text, code }) => (
            <Remedy key={text} message={text} command={code} />
          ))}
        </section>
      ))}
      <div className="trials">
        <DataTable
          label="Trials"
          table={table}
          onOpen={(row) => void openRun(table.rows[row]?.[1] ?? '', 'cases')}
        />
      </div>
      {hasEnded && <Sections sections={mendSections(mend)} />}
    </>
  );
}
