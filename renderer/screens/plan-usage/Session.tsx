// One session of an audit, request by request.
import type { JSX } from 'react';
import type { Span } from '#shared/audit/span.ts';
import type { PlanUsage } from '#shared/fronts/ipc.ts';
import { describeTotals } from '#shared/report/audit-document.ts';
import { describePrice, sessionName } from '#shared/report/audit-tables.ts';
import { auditedColumns, isOutside } from '#shared/report/audited-requests.ts';
import { plural } from '#shared/base/figures.ts';
import { Button } from '../../components/Button.tsx';
import { Notice, Pending } from '../../components/Notice.tsx';
import { Requests } from '../../components/Requests.tsx';
import { useReply } from '../../state/api.ts';

interface Props {
  /** Its key in the store. An alias can stand for another session after the next reading. */
  session: string;
  span: Span;
  files: NonNullable<PlanUsage['files']>;
  onClose: () => void;
}

function SessionRequests({ session, span, files, count }: Props & { count: number }): JSX.Element {
  const { data, error } = useReply(
    'auditedSession',
    { session, span, read_at: files.read_at },
    true,
  );
  if (!data) return <Pending error={error}>Opening the session…</Pending>;
  const outside = data.model_requests.filter((request) => isOutside(request, span)).length;
  const unlisted = count - (data.model_requests.length - outside);
  return (
    <>
      {unlisted > 0 && (
        <small>
          This list shows one live run. The figures above also count {plural(unlisted, 'request')}{' '}
          of this session from outside that run.
        </small>
      )}
      {outside > 0 && (
        <small>
          For context, the list also has {plural(outside, 'request')} from outside this period or
          this session, in italics. The figures above leave those out.
        </small>
      )}
      <Requests report={data} columns={auditedColumns(span)} />
    </>
  );
}

export function Session(props: Props): JSX.Element {
  const { session, files, onClose } = props;
  const { audit, sessionKeys, projectNames } = files;
  const tally = audit.sessions.find((one) => sessionKeys[one.session] === session);
  return (
    <section className="stack tight session">
      <div className="row apart">
        <h2>
          {tally
            ? sessionName(tally, audit, projectNames)
            : 'That session has no request in this period'}
        </h2>
        <Button look="link" onClick={onClose}>
          Back to the sessions
        </Button>
      </div>
      {tally && (
        <>
          <Notice>
            <p>
              <strong>{describePrice(tally)}</strong> at API list price, as an estimate.{' '}
              {describeTotals({ totals: tally })}
            </p>
          </Notice>
          <SessionRequests {...props} count={tally.requests} />
        </>
      )}
    </section>
  );
}
