// What ran in a span: the answer first, then a way down from a day to a session to its requests.
import { useState, type JSX } from 'react';
import type { AuditView, Span } from '#shared/audit/audit.ts';
import type { SessionTally } from '#shared/audit/schema.ts';
import type { Link } from '#shared/document/table.ts';
import { auditBlocks, sessionName } from '#shared/report/audit-document.ts';
import { Button } from '../../components/Button.tsx';
import { Document } from '../../components/Document.tsx';
import { Export } from '../../components/Export.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Requests } from '../../components/Requests.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';

function SessionRequests({ session, span }: { session: string; span: Span }): JSX.Element {
  const { data, error } = useReply('auditedSession', { session, span });
  return data ? <Requests report={data} /> : <Pending error={error}>Opening the session…</Pending>;
}

function scrollToTop(element: HTMLElement | null): void {
  element?.scrollIntoView();
}

function spanOfDay(day: string): Span {
  const start = new Date(`${day}T00:00`);
  return { from: start.getTime(), to: start.setDate(start.getDate() + 1) };
}

interface Props {
  view: AuditView;
  span: Span;
  onChoose: (span: Span) => void;
}

export function AuditResult({
  view: { audit, projectNames, sessionKeys },
  span,
  onChoose,
}: Props): JSX.Element {
  const [opened, setOpened] = useState<SessionTally>();
  const [pages, setPages] = useState(1);
  if (opened)
    return (
      <section className="stack tight session" ref={scrollToTop}>
        <div className="row apart">
          <h2>{sessionName(opened, projectNames)}</h2>
          <Button look="link" onClick={() => setOpened(undefined)}>
            Back to the sessions
          </Button>
        </div>
        <SessionRequests session={sessionKeys[opened.session] ?? ''} span={span} />
      </section>
    );

  function open({ to, id }: Link): void {
    if (to === 'day') onChoose(spanOfDay(id));
    else setOpened(audit.sessions.find(({ session }) => session === id));
  }

  return (
    <>
      <Document
        blocks={auditBlocks(audit, { projectNames, pages })}
        onOpen={open}
        onMore={() => setPages(pages + 1)}
      />
      <Fold title="Markdown, with aliases for projects and sessions">
        <Export document={{ of: 'audit', span, format: 'md' }} />
      </Fold>
    </>
  );
}
