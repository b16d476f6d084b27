import type { JSX } from 'react';
import { formatCount } from '#shared/base/figures.ts';
import {
  fixesOf,
  mendHeadline,
  mendOutcome,
  mendSections,
  mendStatus,
  trialRows,
} from '#shared/trials/describe-mend.ts';
import type { Mend } from '#shared/trials/mend.ts';
import { stackedBars } from '#shared/report/chart.ts';
import { Button } from '../../components/Button.tsx';
import { Notice, Remedy } from '../../components/Notice.tsx';
import { BarLegend, StackedBar } from '../../components/StackedBar.tsx';
import { Status, toneOf } from '../../components/Status.tsx';
import { RowName, Sections } from '../../components/content.tsx';
import { openRun } from '../../state/navigation.ts';

function Trials({ mend }: { mend: Mend }): JSX.Element {
  const rows = trialRows(mend);
  const bars = stackedBars(
    rows.map(({ tokens, lost_tokens: lost }) => ({
      tokens,
      lost,
    })),
  );
  return (
    <div className="stack tight">
      <table className="trials" aria-label="Trials">
        <thead>
          <tr>
            {['Change', 'Verdict', 'Tokens'].map((name) => (
              <th key={name}>{name}</th>
            ))}
            {['Lost', 'Unasked'].map((name) => (
              <th key={name} className="figure">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ run, name, status, lost_tokens, unasked_tokens }, index) => (
            <tr key={run}>
              <th scope="row">
                <Button look="link" onClick={() => void openRun(run, 'cases')}>
                  <RowName name={name} />
                </Button>
              </th>
              <td>
                <Status status={status} />
              </td>
              <td>
                <StackedBar segments={bars[index]} />
              </td>
              <td className="figure">{formatCount(lost_tokens)}</td>
              <td className="figure">{formatCount(unasked_tokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <BarLegend />
    </div>
  );
}

export function MendResult({ mend, hasEnded }: { mend: Mend; hasEnded: boolean }): JSX.Element {
  return (
    <>
      {hasEnded && (
        <Notice tone={toneOf(mendStatus(mend))}>
          <h2>{mendHeadline(mend)}</h2>
          <p>{mendOutcome(mend)}</p>
        </Notice>
      )}
      <Trials mend={mend} />
      {fixesOf(mend).map(({ title, instructions }) => (
        <section key={title} className="stack tight">
          <h2>{title}</h2>
          {instructions.map(({ text, code }) => (
            <Remedy key={text} message={text} command={code} />
          ))}
        </section>
      ))}

      {hasEnded && <Sections sections={mendSections(mend)} />}
    </>
  );
}
