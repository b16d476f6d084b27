// What ran in a span: the answer first, then a way down from a day to a session to its requests.
import { useRef, useState, type JSX, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { overlapOf, type Span } from '#shared/audit/span.ts';
import type { Link } from '#shared/document/table.ts';
import type { Argument, PlanUsage } from '#shared/fronts/ipc.ts';
import { auditDocument } from '#shared/report/audit-document.ts';
import { Document } from '../../components/Document.tsx';
import { Session } from './Session.tsx';

function spanOfDay(day: string): Span {
  const start = new Date(`${day}T00:00`);
  return { from: start.getTime(), to: start.setDate(start.getDate() + 1) };
}

interface Props {
  view: Argument<'planUsage'>;
  chart: PlanUsage['chart'];
  files: NonNullable<PlanUsage['files']>;
  /** It stands in the chart's place. */
  picture: ReactNode;
  onChoose: (span: Span) => void;
}

export function Audited({ view, chart, files, picture, onChoose }: Props): JSX.Element {
  const { audit, projectNames, sessionKeys } = files;
  const [session, setSession] = useState<string>();
  const [pages, setPages] = useState(1);

  const top = useRef<HTMLDivElement>(null);

  const opener = useRef<Element>(null);

  function show(key: string | undefined): void {
    opener.current = document.activeElement;
    setSession(key);
    top.current?.closest('.body')?.scrollTo({ top: 0 });
  }

  function goBack(): void {
    // A hidden link cannot take the focus.
    flushSync(() => setSession(undefined));
    if (opener.current instanceof HTMLElement) opener.current.focus();
  }

  function open({ to, id }: Link): void {
    // A span can begin or end within a day, whose row then has only that part.
    if (to === 'day') onChoose(overlapOf(spanOfDay(id), view.span));
    show(to === 'session' ? sessionKeys[id] : undefined);
  }

  return (
    <div className="stack" ref={top}>
      {session !== undefined && (
        <Session {...{ session, files }} span={view.span} onClose={goBack} />
      )}
      {/* It is only hidden, so that the way back finds its tables as they were. */}
      <div className="stack folds" hidden={session !== undefined}>
        <Document
          blocks={
            auditDocument(audit, { projectNames, pages, chart, readAt: files.read_at }).blocks
          }
          views={{ chart: picture }}
          onOpen={open}
          onMore={() => setPages(pages + 1)}
        />
      </div>
    </div>
  );
}
