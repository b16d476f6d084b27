import { useMemo, type JSX, type ReactNode } from 'react';
import { isFold } from '#shared/document/blocks.ts';
import { reportDocument } from '#shared/report/document.ts';
import { REQUESTS_LABEL } from '#shared/report/requests.ts';
import type { Report } from '#shared/report/schema.ts';
import { Document } from './Document.tsx';
import { Requests } from './Requests.tsx';
import { RunStatus } from './RunStatus.tsx';

interface Props {
  report: Report;
  /** What can be done with the result. It stands before the details. */
  children?: ReactNode;
  /** Further folds, with what the store keeps and no report holds. */
  internals?: ReactNode;
}

/** A run's document, with a list of requests that scrolls and opens in place of the plain table. */
export function RunResult({ report, children, internals }: Props): JSX.Element {
  const { blocks } = useMemo(() => reportDocument(report, { front: 'window' }), [report]);
  const views = { [REQUESTS_LABEL]: <Requests report={report} /> };
  const firstFold = blocks.findIndex(isFold);
  const detailsAt = firstFold < 0 ? blocks.length : firstFold;
  return (
    <>
      {report.verdict === 'running' && <RunStatus report={report} />}
      <Document blocks={blocks.slice(0, detailsAt)} views={views} />
      {children}
      {internals}
      <Document blocks={blocks.slice(detailsAt)} views={views} />
    </>
  );
}
