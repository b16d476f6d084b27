import { useMemo, type JSX, type ReactNode } from 'react';
import { isFold } from '#shared/document/blocks.ts';
import { arePromptsWorthALook } from '#shared/report/describe-cases.ts';
import { describeProgress } from '#shared/report/describe.ts';
import { reportDocument } from '#shared/report/document.ts';
import { REQUESTS_LABEL } from '#shared/report/requests.ts';
import type { Report } from '#shared/report/schema.ts';
import { isUrgent } from '#shared/spending/alerts.ts';
import { isJudged } from '#shared/trials/trial.ts';
import { Document } from '../../components/Document.tsx';
import { Notice } from '../../components/Notice.tsx';
import { ClientOutput } from '../../components/ClientOutput.tsx';
import { Requests } from '../../components/Requests.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';
import { useFlow } from '../../state/flow.ts';
import { PromptStrips } from './PromptStrips.tsx';
import { ProtocolLogs } from './ProtocolLogs.tsx';

interface Props {
  report: Report;
  /** What can be done with the result. It stands before the details. */
  children?: ReactNode;
}

/** The window has a list of requests that scrolls and opens, in place of the plain table. */
function viewsOf(report: Report): Record<string, ReactNode> {
  return { [REQUESTS_LABEL]: <Requests report={report} /> };
}

/** The window has it only for the latest watch, as it is never stored. */
function useOutput({ id }: Report): string | undefined {
  return useFlow(({ jobs }) => (jobs.watch?.id === id ? jobs.watch.output : undefined));
}

/** How far the run has got, and what the user may want to stop it for. */
function Running({ report }: Props): JSX.Element {
  const { blocks } = useMemo(() => reportDocument(report, { front: 'window' }), [report]);
  return (
    <>
      <Notice tone="busy">{describeProgress(report)}</Notice>
      {report.warnings.filter(isUrgent).map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
      <Document blocks={blocks} views={viewsOf(report)} />
      <ClientOutput text={useOutput(report)} isOpen />
    </>
  );
}

function Ended({ report, children }: Props): JSX.Element {
  const { diffs, wrongAnswer } = useReply('aboutRun', report.id).data ?? {};
  const { blocks } = useMemo(
    () => reportDocument(report, { front: 'window', diffs, wrongAnswer }),
    [report, diffs, wrongAnswer],
  );
  const output = useOutput(report);
  const firstFold = blocks.findIndex(isFold);
  const detailsAt = firstFold < 0 ? blocks.length : firstFold;
  // Where a finding shows its diff, the prompts have nothing more to point at.
  const arePromptsOpen = arePromptsWorthALook(report) && diffs?.every((diff) => !diff);
  return (
    <>
      <Document blocks={blocks.slice(0, detailsAt)} views={viewsOf(report)} />
      {children}
      <ClientOutput text={output} isOpen={!isJudged(report)} />
      <Document blocks={blocks.slice(detailsAt)} views={viewsOf(report)} />
      <PromptStrips report={report} isOpen={arePromptsOpen} />
      <Fold title="Protocol logs">
        <ProtocolLogs report={report} />
      </Fold>
    </>
  );
}

export function RunResult(props: Props): JSX.Element {
  return props.report.verdict === 'running' ? <Running {...props} /> : <Ended {...props} />;
}
