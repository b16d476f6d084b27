import type { JSX } from 'react';
import { keysOf } from '#shared/collections.ts';
import { Icon } from '../components/Status.tsx';
import {
  STEPS,
  kindIn,
  update,
  useFlow,
  useIsRunning,
  type RunState,
  type Step,
} from '../state/flow.ts';
import { goTo, newRun } from '../state/moves.ts';

const ORDER = keysOf(STEPS);
const WATCH_STEPS = { setup: 'Mode and client', cases: 'Your client' };
const OTHER_SCREENS = {
  history: 'History',
  releases: 'Releases',
  'plan-usage': 'Plan usage',
  agents: 'Agents',
};

/** Before a run, only earlier steps; after it, only its results and a new start. */
function isReachable(target: Step, run: RunState): boolean {
  if (run.phase === 'running') return target === 'cases';
  if (run.phase === 'preparing') return ORDER.indexOf(target) <= ORDER.indexOf(run.step);
  if (run.report?.kind === 'import') return target === 'setup' || target === 'report';
  const results: Step[] =
    run.report?.verdict === 'running' ? ['cases'] : ['cases', 'after', 'report'];
  return target === 'setup' || results.includes(target);
}

export function Rail(): JSX.Element {
  const { screen, run } = useFlow();
  const isProbing = useIsRunning('probe');
  const { step, phase } = run;
  const kind = useFlow(kindIn);
  const isImport = kind === 'import';
  const names = kind === 'watch' ? { ...STEPS, ...WATCH_STEPS } : STEPS;
  return (
    <nav className="rail" aria-label="Console">
      <p className="brand">ACP Qualify</p>
      <ol>
        {ORDER.map((target, index) => (
          <li key={target}>
            <button
              aria-current={screen === 'qualify' && target === step ? 'step' : undefined}
              disabled={!isReachable(target, run)}
              onClick={() => (target === 'setup' && phase === 'shown' ? newRun() : goTo(target))}
            >
              <span className={index < ORDER.indexOf(step) && !isImport ? 'number done' : 'number'}>
                {index + 1}
              </span>
              <span className="name">
                {target === 'setup' && phase === 'shown' ? 'New run' : names[target]}
              </span>
              {target === 'cases' && phase === 'running' && <Icon tone="busy" />}
            </button>
          </li>
        ))}
      </ol>
      <ul>
        {keysOf(OTHER_SCREENS).map((target) => (
          <li key={target}>
            <button
              aria-current={screen === target ? 'page' : undefined}
              onClick={() => update({ screen: target, warning: null })}
            >
              {OTHER_SCREENS[target]}
              {target === 'agents' && isProbing && <Icon tone="busy" />}
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}
