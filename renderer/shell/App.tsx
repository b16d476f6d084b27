import { useEffect, type JSX } from 'react';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../components/Button.tsx';
import { Pending } from '../components/Notice.tsx';
import { Page } from '../components/Page.tsx';
import { Agents } from '../screens/agents/Agents.tsx';
import { Cases } from '../screens/cases/Cases.tsx';
import { Start } from '../screens/cases/Start.tsx';
import { Credits } from '../screens/credits/Credits.tsx';
import { History } from '../screens/history/History.tsx';
import { PlanUsage } from '../screens/plan-usage/PlanUsage.tsx';
import { Prerequisites } from '../screens/prerequisites/Prerequisites.tsx';
import { After } from '../screens/readings/After.tsx';
import { Before } from '../screens/readings/Before.tsx';
import { Releases } from '../screens/releases/Releases.tsx';
import { ReportScreen } from '../screens/report/ReportScreen.tsx';
import { Search } from '../screens/search/Search.tsx';
import { Setup } from '../screens/setup/Setup.tsx';
import { StartWatch } from '../screens/watch/StartWatch.tsx';
import { Watch } from '../screens/watch/Watch.tsx';
import { useReply } from '../state/api.ts';
import { current, kindIn, update, useFlow, type RunState } from '../state/flow.ts';
import { newRun } from '../state/runs.ts';
import { Announcer } from './Announcer.tsx';
import { GapsDialog } from './GapsDialog.tsx';
import { ModeBanner } from './ModeBanner.tsx';
import { Rail } from './Rail.tsx';
import { Work } from './Work.tsx';

const PREPARATIONS = {
  setup: Setup,
  prerequisites: Prerequisites,
  credits: Credits,
  before: Before,
  cases: Start,
};
function Running({ report }: { report: Report }): JSX.Element {
  return report.kind === 'procedure' ? <Cases report={report} /> : <Watch report={report} />;
}

const RESULTS = { cases: Running, after: After, report: ReportScreen };

function Opening({ error }: { error?: string }): JSX.Element {
  return (
    <Page title="Opening the run" actions={error && <Button onClick={newRun}>New run</Button>}>
      <Pending error={error}>One moment…</Pending>
    </Page>
  );
}

/** Keeps a stored run's report in step with the store. */
function Stored({ run }: { run: Extract<RunState, { phase: 'shown' }> }): JSX.Element {
  const { data, error } = useReply('openRun', run.id);
  useEffect(() => {
    const now = current().run;
    if (data && now.phase === 'shown' && now.id === data.id)
      update({ run: { ...now, report: data } });
  }, [data]);
  const Result = RESULTS[run.step];
  // The command line can delete a run that is on screen.
  return run.report && !error ? <Result report={run.report} /> : <Opening error={error} />;
}

function Qualify(): JSX.Element {
  const run = useFlow((flow) => flow.run);
  const kind = useFlow(kindIn);
  switch (run.phase) {
    case 'preparing': {
      const Preparation =
        run.step === 'cases' && kind === 'watch' ? StartWatch : PREPARATIONS[run.step];
      return <Preparation />;
    }
    case 'running':
      return run.report ? <Running report={run.report} /> : <Opening />;
    case 'shown':
      return <Stored key={run.id} run={run} />;
  }
}

const SCREENS = {
  qualify: Qualify,
  history: History,
  releases: Releases,
  search: Search,
  'plan-usage': PlanUsage,
  agents: Agents,
};

export function App(): JSX.Element {
  const screen = useFlow((flow) => flow.screen);
  const gapsRequest = useFlow((flow) => flow.gapsRequest);
  const Screen = SCREENS[screen];

  return (
    <div className="app">
      <Rail />
      <div className="workspace">
        <Work />
        {screen === 'qualify' && <ModeBanner />}
        <Screen />
      </div>
      {gapsRequest && <GapsDialog {...gapsRequest} />}
      <Announcer />
    </div>
  );
}
