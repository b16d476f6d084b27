import type { JSX } from 'react';
import { keysOf } from '#shared/text.ts';
import { Icon } from '../components/Status.tsx';
import { STEPS, goTo, newRun, update, useFlow, type Flow, type Step } from '../state/flow.ts';

const ORDER = keysOf(STEPS);
const OTHER_SCREENS = { 'plan-usage': 'Plan usage', agents: 'Agents' };

/** Before a run, only earlier steps; after it, only its results and a new start. */
function isReachable(target: Step, { step, report, isRunning }: Flow): boolean {
  if (isRunning) return target === 'cases';
  if (!report) return ORDER.indexOf(target) <= ORDER.indexOf(step);
  const results: Step[] = report.verdict === 'running' ? ['cases'] : ['cases', 'after', 'report'];
  return target === 'setup' || results.includes(target);
}

export function Rail(): JSX.Element {
  const flow = useFlow();
  const { screen, step, report, isRunning, isProbing } = flow;
  return (
    <nav className="rail" aria-label="Console">
      <p className="brand">ACP Qualify</p>
      <ol>
        {ORDER.map((target, index) => (
          <li key={target}>
            <button
              aria-current={screen === 'qualify' && target === step ? 'step' : undefined}
              disabled={!isReachable(target, flow)}
              onClick={() => (target === 'setup' && report ? newRun() : goTo(target))}
            >
              <span className={index < ORDER.indexOf(step) ? 'number done' : 'number'}>
                {index + 1}
              </span>
              <span className="name">
                {target === 'setup' && report && !isRunning ? 'New run' : STEPS[target]}
              </span>
              {target === 'cases' && isRunning && <Icon tone="busy" />}
            </button>
          </li>
        ))}
      </ol>
      <ul>
        {keysOf(OTHER_SCREENS).map((target) => (
          <li key={target}>
            <button
              aria-current={screen === target ? 'page' : undefined}
              onClick={() => update({ screen: target })}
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
