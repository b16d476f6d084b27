import type { JSX } from 'react';
import { formatCount, plural } from '#shared/base/figures.ts';
import type { CaseReport } from '#shared/report/schema.ts';
import { toJson } from '#shared/base/text.ts';
import type { ProtocolLog } from '#shared/trace/protocol-log.ts';
import { Scroller } from '../../components/content.tsx';

interface Props extends Partial<Pick<CaseReport, 'usage' | 'answer'>> {
  name: string;
  log: ProtocolLog;
}

export function Messages({ name, log, usage, answer }: Props): JSX.Element {
  const endings = {
    ...(usage && { Answer: answer, 'Usage when the connection ended': toJson(usage) }),
    'Standard error, last lines': log.stderr,
  };
  return (
    <Scroller label={`Messages of ${name}`} className="log">
      {log.dropped > 0 && (
        <p className="muted">{plural(log.dropped, 'earlier message')} dropped.</p>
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
