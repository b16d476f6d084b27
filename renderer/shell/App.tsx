import type { JSX } from 'react';
import { Agents } from '../screens/agents/Agents.tsx';
import { History } from '../screens/history/History.tsx';
import { StoredRun } from '../screens/history/StoredRun.tsx';
import { Home } from '../screens/home/Home.tsx';
import { PlanUsage } from '../screens/plan-usage/PlanUsage.tsx';
import { Releases } from '../screens/releases/Releases.tsx';
import { GuidedRun } from '../screens/run/GuidedRun.tsx';
import { Search } from '../screens/search/Search.tsx';
import { useFlow } from '../state/flow.ts';
import { Announcer } from './Announcer.tsx';
import { GapsDialog } from './GapsDialog.tsx';
import { Rail } from './Rail.tsx';
import { Work } from './Work.tsx';

const SCREENS = {
  home: Home,
  run: GuidedRun,
  history: History,
  result: StoredRun,
  search: Search,
  'plan-usage': PlanUsage,
  releases: Releases,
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
        <Screen />
      </div>
      {gapsRequest && <GapsDialog {...gapsRequest} />}
      <Announcer />
    </div>
  );
}
