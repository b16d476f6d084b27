import type { JSX } from 'react';
import { Agents } from '../screens/agents/Agents.tsx';
import { Cases } from '../screens/cases/Cases.tsx';
import { Start } from '../screens/cases/Start.tsx';
import { Credits } from '../screens/credits/Credits.tsx';
import { PlanUsage } from '../screens/plan-usage/PlanUsage.tsx';
import { Prerequisites } from '../screens/prerequisites/Prerequisites.tsx';
import { After } from '../screens/readings/After.tsx';
import { Before } from '../screens/readings/Before.tsx';
import { ReportScreen } from '../screens/report/ReportScreen.tsx';
import { Setup } from '../screens/setup/Setup.tsx';
import { useFlow } from '../state/flow.ts';
import { Announcer } from './Announcer.tsx';
import { ModeBanner } from './ModeBanner.tsx';
import { Rail } from './Rail.tsx';

function Qualify(): JSX.Element | null {
  const { step, report } = useFlow();
  switch (step) {
    case 'setup':
      return <Setup />;
    case 'prerequisites':
      return <Prerequisites />;
    case 'credits':
      return <Credits />;
    case 'before':
      return <Before />;
    case 'cases':
      return report ? <Cases report={report} /> : <Start />;
    case 'after':
      return report && <After report={report} />;
    case 'report':
      return report && <ReportScreen key={report.id} report={report} />;
  }
}

const SCREENS = { qualify: Qualify, 'plan-usage': PlanUsage, agents: Agents };

export function App(): JSX.Element {
  const screen = useFlow((flow) => flow.screen);
  const Screen = SCREENS[screen];
  return (
    <div className="app">
      <Rail />
      <div className="workspace">
        {screen === 'qualify' && <ModeBanner />}
        <Screen />
      </div>
      <Announcer />
    </div>
  );
}
