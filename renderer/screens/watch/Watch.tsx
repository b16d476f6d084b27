import type { JSX } from 'react';
import { editorEntries } from '#shared/base/editors.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { Remedy } from '../../components/Notice.tsx';
import { Output } from '../../components/Output.tsx';
import { Page } from '../../components/Page.tsx';
import { RunResult } from '../../components/RunResult.tsx';
import { RunActions } from '../../components/RunStatus.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';
import { hasWorkInProgress, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { findFix, runAgain } from '../../state/runs.ts';
import { Internals } from '../cases/Internals.tsx';

const NO_COMMAND = 'No command is stored with this watch, so no fix can be tested on it.';

function ActionsOnFailure({
  report,
  hasCommand,
}: {
  report: Report;
  hasCommand: boolean;
}): JSX.Element {
  const isOtherwiseBusy = useFlow(hasWorkInProgress);
  const isLive = report.mode === 'live';
  const isFixFirst = hasCommand && !isLive;
  return (
    <>
      <Button disabled={isOtherwiseBusy} onClick={() => void runAgain(report)}>
        Try again
      </Button>
      <Button
        look={isFixFirst ? 'plain' : 'primary'}
        onClick={() => goTo(isLive ? 'after' : 'report')}
      >
        Continue
      </Button>
      <Button
        look={isFixFirst ? 'primary' : 'plain'}
        disabled={isOtherwiseBusy || !hasCommand}
        onClick={() => void findFix()}
      >
        Find a fix
      </Button>
    </>
  );
}

export function Watch({ report }: { report: Report }): JSX.Element {
  const view = useFlow(({ jobs }) => (jobs.watch?.id === report.id ? jobs.watch : undefined));
  const hasEnded = report.verdict !== 'running';
  const relay = !hasEnded && view?.relay;
  const isMendable = report.kind === 'watch' && report.verdict === 'failed';
  const command = useReply('commandOfRun', report.id).data;
  const logs = hasEnded && (
    <Fold title="Protocol logs">
      <Internals report={report} />
    </Fold>
  );
  return (
    <Page
      title="Your client"
      hint={isMendable && command === null && NO_COMMAND}
      actions={
        isMendable ? (
          <ActionsOnFailure report={report} hasCommand={Boolean(command)} />
        ) : (
          <RunActions report={report} stop={relay ? 'Stop watching' : undefined} />
        )
      }
    >
      {relay && (
        <div className="stack tight">
          <Remedy
            message="Give your editor this command as its agent. The path stays the same, so once is enough."
            command={relay.path}
          />
          <Fold title="The entry for your editor">
            {editorEntries(relay.path).map(({ editor, place, entry }) => (
              <Remedy key={editor} message={`${editor}, in ${place}:`} command={entry} />
            ))}
          </Fold>
          {relay.configFolder && (
            <small>
              A client that writes transcripts can use CLAUDE_CONFIG_DIR={relay.configFolder}
            </small>
          )}
        </div>
      )}
      <RunResult report={report} internals={logs}>
        {isMendable && report.mode === 'live' && (
          <p>
            {REHEARSAL_OFFER}{' '}
            <Button look="link" onClick={() => void runAgain(report, { mode: 'rehearsal' })}>
              Rehearse this command
            </Button>
          </p>
        )}
        {view?.output && (
          <section className="stack tight">
            <h2>The client’s output</h2>
            <Output text={view.output} />
          </section>
        )}
      </RunResult>
    </Page>
  );
}
