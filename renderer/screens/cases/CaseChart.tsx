import type { JSX } from 'react';
import { UNREPORTED } from '#shared/base/figures.ts';
import { CASES } from '#shared/procedure/cases.ts';
import { barsOf, type Bar } from '#shared/report/chart.ts';
import { counterCells, describeLifetimes } from '#shared/report/describe-cases.ts';
import type { CaseReport, Report } from '#shared/report/schema.ts';
import { truncate } from '#shared/base/text.ts';
import { COUNTER_LABELS } from '#shared/trace/tokens.ts';
import { BarLegend, StackedBar } from '../../components/StackedBar.tsx';
import { Status } from '../../components/Status.tsx';
import { RowName, Scroller } from '../../components/content.tsx';

const SHOWN_ANSWER = 60;

function caption({ id, answer, usage }: CaseReport): string {
  const writes = Object.values(usage?.requests ?? {}).filter(
    (one) => one.cache_creation_input_tokens !== 0,
  );
  const facts = [
    answer && `answered “${truncate(answer, SHOWN_ANSWER)}”`,
    ...writes.map(describeLifetimes),
  ];
  return facts.filter(Boolean).join('; ') || CASES[id].purpose;
}

function Row({ bar, one }: { bar?: Bar; one: CaseReport }): JSX.Element {
  return (
    <tr>
      <th scope="row">
        <p>
          <RowName name={bar?.name} />
        </p>
        <Status status={one.status} />
      </th>
      <td>
        <StackedBar segments={bar?.segments} />
        <small>{caption(one)}</small>
      </td>
      {counterCells(one).map((cell, column) => (
        <td key={column} className="figure">
          {cell !== UNREPORTED ? (
            cell
          ) : (
            <em className="muted">{one.status === 'running' ? 'waiting' : cell}</em>
          )}
        </td>
      ))}
    </tr>
  );
}

/** Stacked bars on one scale, with the numbers beside them. */
export function CaseChart({ report }: { report: Report }): JSX.Element {
  const { cases } = report;
  const bars = barsOf(report);
  return (
    <div className="stack tight">
      <Scroller label="Tokens by case">
        <table className="cases">
          <thead>
            <tr>
              <th>Case</th>
              <th>Prompt tokens</th>
              {Object.values(COUNTER_LABELS).map((label) => (
                <th key={label} className="figure">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {cases.map((one, index) => (
              <Row key={index} one={one} bar={bars[index]} />
            ))}
          </tbody>
        </table>
      </Scroller>
      <BarLegend />
    </div>
  );
}
