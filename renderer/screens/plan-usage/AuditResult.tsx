// What ran in a span: the answer first, then a way down from a day to a session to its requests.
import { useState, type JSX } from 'react';
import type { AuditView, Span } from '#shared/audit/audit.ts';
import type { SessionTally } from '#shared/audit/schema.ts';
import { auditSections, breakdownsOf, sessionName } from '#shared/report/describe-audit.ts';
import { Button } from '../../components/Button.tsx';
import { Export } from '../../components/Export.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Requests } from '../../components/Requests.tsx';
import { DataTable, Fold, Sections } from '../../components/content.tsx';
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

  const openers: Record<string, ((name: string, row: number) => void) | undefined> = {
    Day: (day) => day !== 'undated' && onChoose(spanOfDay(day)),
    Session: (_, row) => setOpened(audit.sessions[row]),
  };
  return (
    <>
      <Sections sections={auditSections(audit)} />
      <div className="tallies">
        {breakdownsOf(audit, projectNames, pages).map(({ title, table, hasMore }) => {
          const open = openers[table.head[0] ?? ''];
          return (
            <Fold key={table.head[0]} title={title} open={Boolean(open)}>
              <DataTable
                label={title}
                table={table}
                onOpen={open && ((row) => open(table.rows[row]?.[0] as string, row))}
              />
              {hasMore && <Button onClick={() => setPages(pages + 1)}>Show more</Button>}
            </Fold>
          );
        })}
        <Fold title="Markdown, with aliases for projects and sessions">
          <Export document={{ of: 'audit', span, format: 'md' }} />
        </Fold>
      </div>
    </>
  );
}
