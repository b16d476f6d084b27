import { Bot, Gauge, History, House, Package, Play, type LucideIcon } from 'lucide-react';
import type { JSX } from 'react';
import { keysOf } from '#shared/base/collections.ts';
import type { Place } from '#shared/fronts/ipc.ts';
import { useFlow } from '../state/flow.ts';
import { showScreen } from '../state/navigation.ts';

const PLACES: Record<Place, { name: string; Icon: LucideIcon }> = {
  home: { name: 'Home', Icon: House },
  run: { name: 'Run', Icon: Play },
  history: { name: 'History', Icon: History },
  'plan-usage': { name: 'Plan usage', Icon: Gauge },
  releases: { name: 'Releases', Icon: Package },
  agents: { name: 'Agents', Icon: Bot },
};

export function Rail(): JSX.Element {
  const screen = useFlow((flow) => flow.screen);
  // A stored run and a search are entries of the history.
  const here = screen === 'result' || screen === 'search' ? 'history' : screen;
  return (
    <nav className="rail" aria-label="Console">
      <p className="brand">ACP Qualify</p>
      <ul>
        {keysOf(PLACES).map((place) => {
          const { name, Icon } = PLACES[place];
          return (
            <li key={place}>
              <button
                aria-current={place === here ? 'page' : undefined}
                onClick={() => showScreen(place)}
              >
                <Icon className="icon" />
                {name}
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}
