import type { JSX } from 'react';
import { keysOf } from '#shared/base/collections.ts';
import {
  STEPS,
  kindIn,
  reportIn,
  stepsFor,
  useFlow,
  type RunState,
  type Step,
} from '../state/flow.ts';
import { goTo, showScreen } from '../state/navigation.ts';
import { newRun } from '../state/runs.ts';

const WATCH_STEPS = { setup: 'Mode and client', cases: 'Your client' };
const SCREENS = {
  qualify: 'Qualify',
  releases: 'Releases',
  'plan-usage': 'Plan usage',
  agents: 'Agents',
  history: 'History',
};

/** Before a run, only earlier steps; after it, only its results and a new start. */
function isReachable(target: Step, steps: Step[], run: RunState): boolean {
  if (run.phase === 'running') return target === 'cases';
  if (run.phase === 'preparing') return steps.indexOf(target) <= steps.indexOf(run.step);
  const results: Step[] =
    run.report?.verdict === 'running' ? ['cases'] : ['cases', 'after', 'report'];
  return target === 'setup' || results.includes(target);
}

function Steps(): JSX.Element | null {
  const flow = useFlow();
  const { run } = flow;
  const { mode } = reportIn(flow) ?? flow.options;
  const steps = stepsFor(reportIn(flow) ?? { mode });
  const names = kindIn(flow) === 'watch' ? { ...STEPS, ...WATCH_STEPS } : STEPS;
  const isRestart = (step: Step): boolean => step === 'setup' && run.phase === 'shown';
  // The first screen asks other questions too, and a free run can start from there.
  if (steps.length === 0 || (run.step === 'setup' && mode !== 'live')) return null;
  return (
    <ol aria-label="Steps">
      {steps.map((step, index) => (
        <li key={step}>
          <button
            aria-current={step === run.step ? 'step' : undefined}
            disabled={!isReachable(step, steps, run)}
            onClick={() => (isRestart(step) ? newRun() : goTo(step))}
          >
            <span className={index < steps.indexOf(run.step) ? 'number done' : 'number'}>
              {index + 1}
            </span>
            <span className="name">{isRestart(step) ? 'New run' : names[step]}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

export function Rail(): JSX.Element {
  const screen = useFlow((flow) => flow.screen);
  // A search is an entry of the history from its first moment.
  const place = screen === 'search' ? 'history' : screen;
  return (
    <nav className="rail" aria-label="Console">
      <p className="brand">ACP Qualify</p>
      <ul>
        {keysOf(SCREENS).map((target) => (
          <li key={target}>
            <button
              aria-current={place === target ? 'page' : undefined}
              onClick={() => showScreen(target)}
            >
              {SCREENS[target]}
            </button>
          </li>
        ))}
      </ul>
      {screen === 'qualify' && <Steps />}
    </nav>
  );
}
