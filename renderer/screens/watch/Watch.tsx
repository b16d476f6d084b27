import { useEffect, useRef, type JSX } from 'react';
import { highlights } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { Remedy } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Requests } from '../../components/Requests.tsx';
import { RunActions, RunStatus } from '../../components/RunStatus.tsx';
import { Fold, Scroller, Sections } from '../../components/content.tsx';
import { useFlow } from '../../state/flow.ts';
import { runAgain } from '../../state/moves.ts';
import { Internals } from '../cases/Internals.tsx';

function Output({ text }: { text: string }): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    if (text) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [text]);
  return (
    <section className="stack tight">
      <h2>The client’s output</h2>
      <Scroller label="Output" className="log output" ref={scroller}>
        <pre>{text}</pre>
      </Scroller>
    </section>
  );
}

export function Watch({ report }: { report: Report }): JSX.Element {
  const view = useFlow(({ jobs }) => (jobs.watch?.id === report.id ? jobs.watch : undefined));
  const hasEnded = report.verdict !== 'running';
  const relay = !hasEnded && view?.relay;
  return (
    <Page
      title="Your client"
      actions={<RunActions report={report} stop={relay ? 'Stop watching' : undefined} />}
    >
      <RunStatus report={report} />
      {relay && (
        <div className="stack tight">
          <Remedy
            message="Give your editor this command as its agent, in place of claude-agent-acp."
            command={relay.path}
          />
          {relay.configFolder && (
            <small>
              A client that writes transcripts can use CLAUDE_CONFIG_DIR={relay.configFolder}
            </small>
          )}
        </div>
      )}
      <Requests report={report} />
      {hasEnded && <Sections sections={highlights(report)} />}
      {report.mode === 'live' && report.verdict === 'failed' && (
        <p>
          {REHEARSAL_OFFER}{' '}
          <Button look="link" onClick={() => void runAgain(report, { mode: 'rehearsal' })}>
            Rehearse this command
          </Button>
        </p>
      )}
      {view?.output && <Output text={view.output} />}
      {hasEnded && (
        <Fold title="Protocol logs">
          <Internals report={report} />
        </Fold>
      )}
    </Page>
  );
}
