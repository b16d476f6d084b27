// The cases or the watch as they run. A live run stays here when it ends, as its meters come next.
import type { JSX } from 'react';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../../components/Button.tsx';
import { Page } from '../../components/Page.tsx';
import { StopButton } from '../../components/StopButton.tsx';
import { useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { RunResult } from '../report/RunResult.tsx';
import { EditorSetup } from './EditorSetup.tsx';

export function Progress({ report }: { report: Report }): JSX.Element {
  const relay = useFlow(({ jobs }) =>
    jobs.watch?.id === report.id ? jobs.watch.relay : undefined,
  );
  const isRunning = report.verdict === 'running';
  const next = (
    <Button look="primary" onClick={() => goTo('after')}>
      Continue
    </Button>
  );
  return (
    <Page
      title={report.kind === 'watch' ? 'Your client' : 'Cache cases'}
      exit={isRunning && <StopButton>{relay ? 'Stop watching' : 'Cancel the run'}</StopButton>}
      hint={!isRunning && 'Next, read your plan’s meters again.'}
      actions={!isRunning && next}
    >
      {relay && <EditorSetup {...relay} />}
      <RunResult report={report} />
    </Page>
  );
}
