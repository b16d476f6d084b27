import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useRef, useState, type JSX } from 'react';
import { formatCount } from '#shared/base/figures.ts';
import type { Cell } from '#shared/document/table.ts';
import { toneOf } from '#shared/document/tone.ts';
import {
  REQUESTS_LABEL,
  RUN_COLUMNS,
  describeOutcome,
  outcomeStatus,
  requestBars,
  requestRows,
  type RequestColumns,
  type RequestRow,
} from '#shared/report/requests.ts';
import type { Report, RequestReport } from '#shared/report/schema.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { Explanation } from './Explanation.tsx';
import { BarLegend } from './StackedBar.tsx';
import { Icon } from './Status.tsx';
import { CellContent } from './Table.tsx';
import { Scroller } from './content.tsx';
import { Tick } from './fields.tsx';

const ROW_HEIGHT = 30;

/** A session's heading, or one of its requests. */
type Entry = { session: string } | RequestRow;

function entriesOf(rows: RequestRow[]): Entry[] {
  return rows.flatMap((row, at) => {
    const { session } = row.request;
    return session === rows[at - 1]?.request.session
      ? row
      : [{ session: session ?? 'no session' }, row];
  });
}

interface Props {
  report: Report;
  columns?: RequestColumns;
}

/** A narrow window has room only for the first word. The findings below the list say the rest. */
function Miss({ request }: { request: RequestReport }): JSX.Element {
  const [word, ...rest] = describeOutcome(request).split(':');
  return (
    <>
      {word}
      {rest.length > 0 && <span className="cause">:{rest.join(':')}</span>}
    </>
  );
}

function Cells({
  report,
  columns,
  row,
  bar,
}: Required<Props> & { row: RequestRow; bar: Cell }): JSX.Element {
  const { index, request } = row;
  const { cause, lost_tokens } = request;
  return (
    <>
      <th scope="row">{index + 1}</th>
      <td>{columns.context.of(request)}</td>
      <td>
        <span className="status">
          <Icon tone={toneOf(outcomeStatus(request))} />
          {cause ? (
            <Dialog
              title={`Request ${index + 1} lost ${formatCount(lost_tokens)} cached tokens`}
              opener={{
                look: 'link',
                children: <Miss request={request} />,
                'aria-label': `Request ${index + 1}, ${describeOutcome(request)}`,
              }}
            >
              {(close) => (
                <>
                  <Explanation report={report} row={row} />
                  <div className="row end">
                    <Button onClick={close}>Close</Button>
                  </div>
                </>
              )}
            </Dialog>
          ) : (
            describeOutcome(request)
          )}
        </span>
      </td>
      <td className="prompt">
        <CellContent cell={bar} />
      </td>
      {columns.figures.of(request).map((cell, column) => (
        <td key={column} className="figure">
          <CellContent cell={cell} />
        </td>
      ))}
    </>
  );
}

/** A row and a bar for each request. Only the rows in sight are in the page. */
export function Requests({ report, columns = RUN_COLUMNS }: Props): JSX.Element {
  const [isOnlyMisses, setOnlyMisses] = useState(false);
  const entries = useMemo(
    () => entriesOf(requestRows(report).filter(({ request }) => !isOnlyMisses || request.cause)),
    [report, isOnlyMisses],
  );
  const barOf = useMemo(() => requestBars(report), [report]);
  const scroller = useRef<HTMLElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- That concerns the React Compiler, which is not used.
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const head = ['No.', columns.context.label, 'Result', 'Prompt'];
  const shown = list.getVirtualItems();
  const above = shown[0]?.start ?? 0;
  const below = list.getTotalSize() - (shown.at(-1)?.end ?? 0);

  if (report.model_requests.length === 0)
    return <p className="empty">Your client has not sent a model request.</p>;
  return (
    <div className="stack tight">
      <Scroller label={REQUESTS_LABEL} className="requests" ref={scroller}>
        <table aria-rowcount={entries.length + 1}>
          <thead>
            <tr>
              {head.map((label) => (
                <th key={label}>{label}</th>
              ))}
              {columns.figures.labels.map((label) => (
                <th key={label} className="figure">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden="true" style={{ height: above }} />
            {shown.map(({ index }) => {
              const entry = entries[index];
              return (
                entry && (
                  <tr
                    key={'session' in entry ? entry.session : entry.index}
                    aria-rowindex={index + 2}
                    className={
                      'request' in entry && columns.isAside?.(entry.request) ? 'outside' : undefined
                    }
                    style={{ height: ROW_HEIGHT }}
                  >
                    {'session' in entry ? (
                      <th scope="rowgroup" colSpan={head.length + columns.figures.labels.length}>
                        {entry.session}
                      </th>
                    ) : (
                      <Cells {...{ report, columns }} row={entry} bar={barOf(entry.request)} />
                    )}
                  </tr>
                )
              );
            })}
            <tr aria-hidden="true" style={{ height: below }} />
          </tbody>
        </table>
      </Scroller>
      <div className="row apart">
        <BarLegend />
        {report.causes.length > 0 && (
          <Tick label="Only misses" checked={isOnlyMisses} onChange={setOnlyMisses} />
        )}
      </div>
    </div>
  );
}
