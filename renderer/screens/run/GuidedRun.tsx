// The run that is being prepared, is running or has just ended, one step at a time.
import { useEffect, type JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { ModeBanner, ReportBanner } from '../../components/ModeBanner.tsx';
import { Pending } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { useReply } from '../../state/api.ts';
import { current, modeIn, readinessIn, reportIn, update, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { newRun } from '../../state/runs.ts';
import { stepOf, type RunState } from '../../state/steps.ts';
import { Credits } from '../credits/Credits.tsx';
import { Prerequisites } from '../prerequisites/Prerequisites.tsx';
import { After } from '../readings/After.tsx';
import { Before } from '../readings/Before.tsx';
import { ReportPage } from '../report/ReportPage.tsx';
import { Setup } from '../setup/Setup.tsx';
import { Progress } from './Progress.tsx';
import { StartCases } from './StartCases.tsx';
import { StartWatch } from './StartWatch.tsx';
import { StepList } from './StepList.tsx';

const PREPARATIONS = {
  setup: Setup,
  prerequisites: Prerequisites,
  credits: Credits,
  before: Before,
};

const NEW_RUN = <Button onClick={() => void newRun()}>New run</Button>;

function Opening({ error }: { error?: string }): JSX.Element {
  return (
    <Page title={error ? 'The run cannot be opened' : 'One moment'} exit={error && NEW_RUN}>
      <Pending error={error}>Waiting for the run…</Pending>
    </Page>
  );
}

/** Keeps the report in step with the store, to which readings and notes are added. */
function useStoredReport(id: string): string | undefined {
  const { data, error } = useReply('openRun', id);
  useEffect(() => {
    const { run } = current();
    if (data && run.phase === 'ended' && run.id === data.id)
      update({ run: { ...run, report: data } });
  }, [data]);
  return error;
}

function Ended({ run }: { run: Extract<RunState, { phase: 'ended' }> }): JSX.Element {
  const error = useStoredReport(run.id);
  const { report } = run;
  // The command line can delete a run that is on screen.
  if (!report || error) return <Opening error={error} />;
  const step = stepOf(run);
  if (step === 'cases') return <Progress report={report} />;
  if (step === 'after')
    return <After report={report} exit={<BackButton />} onDone={() => goTo('report')} />;
  return <ReportPage report={report} exit={NEW_RUN} />;
}

function CurrentStep(): JSX.Element {
  const run = useFlow((flow) => flow.run);
  const kind = useFlow((flow) => flow.kind);
  switch (run.phase) {
    case 'preparing': {
      if (run.step === 'cases') return kind === 'watch' ? <StartWatch /> : <StartCases />;
      const Preparation = PREPARATIONS[run.step];
      return <Preparation />;
    }
    case 'running':
      return run.report ? <Progress report={run.report} /> : <Opening />;
    case 'ended':
      return <Ended key={run.id} run={run} />;
  }
}

function Banner(): JSX.Element {
  const flow = useFlow();
  const report = reportIn(flow);
  if (report && report.model_requests.length + report.requests.begun > 0)
    return <ReportBanner report={report} />;
  const checked = flow.run.step === 'setup' ? undefined : readinessIn(flow)?.data?.runtime;
  return <ModeBanner mode={modeIn(flow)} hasResult={false} runtime={report?.runtime ?? checked} />;
}

export function GuidedRun(): JSX.Element {
  return (
    <>
      <Banner />
      <StepList />
      <CurrentStep />
    </>
  );
}
