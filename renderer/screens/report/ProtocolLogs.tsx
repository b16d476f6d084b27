// The messages between the client and the adapter, which the store keeps and no export holds.
import type { JSX } from 'react';
import { formatCount, plural } from '#shared/base/figures.ts';
import { toJson } from '#shared/base/text.ts';
import type { CaseReport, Report } from '#shared/report/schema.ts';
import type { ProtocolLog } from '#shared/trace/protocol-log.ts';
import { Pending } from '../../components/Notice.tsx';
import { Fold, Scroller } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';

interface Props extends Partial<Pick<CaseReport, 'usage' | 'answer'>> {
  name: string;
  log: ProtocolLog;
}

function Messages({ name, log, usage, answer }: Props): JSX.Element {
  const endings = {
    ...(usage && { Answer: answer, 'Usage when the connection ended': toJson(usage) }),
    'Last lines of standard error': log.stderr,
  };
  return (
    <Scroller label={`Messages of ${name}`} className="log">
      {log.dropped > 0 && (
        <p className="muted">The log leaves out {plural(log.dropped, 'earlier message')}.</p>
      )}
      <ol>
        {log.entries.map(({ ms, direction, title, body }, index) => (
          <li key={index}>
            <span className="figure muted">{formatCount(ms)} ms</span>
            <span className="muted">{direction}</span>
            <div>
              <strong>{title}</strong>
              <pre className="muted">{body}</pre>
            </div>
          </li>
        ))}
      </ol>
      {Object.entries(endings).map(([title, text]) => (
        <div key={title}>
          <strong>{title}</strong>
          <pre>{text || 'Nothing.'}</pre>
        </div>
      ))}
    </Scroller>
  );
}

export function ProtocolLogs({ report }: { report: Report }): JSX.Element {
  const { data, error } = useReply('inspectRun', report.id);
  if (!data) return <Pending error={error}>Opening the logs…</Pending>;
  if (!data.some(({ log }) => log)) return <p className="muted">This run has no ACP messages.</p>;
  return (
    <div>
      {data.map(
        ({ name, log, answer }, index) =>
          log && (
            <Fold key={name} title={`Log of ${name}`}>
              <Messages {...{ name, log, answer }} usage={report.cases[index]?.usage} />
            </Fold>
          ),
      )}
    </div>
  );
}
