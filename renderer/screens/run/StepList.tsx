import { Check } from 'lucide-react';
import type { JSX } from 'react';
import { kindIn, modeIn, reportIn, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { STEPS, isReachable, stepOf, stepsFor } from '../../state/steps.ts';

export function StepList(): JSX.Element {
  const flow = useFlow();
  const steps = stepsFor(modeIn(flow));
  const names = kindIn(flow) === 'watch' ? { ...STEPS, cases: 'Your client' } : STEPS;
  const here = steps.indexOf(stepOf(flow.run));
  // A run that was blocked ends on its report, without having taken the steps in between.
  const reached = reportIn(flow)?.requests.begun === 0 ? steps.indexOf('cases') : here;
  const isDone = (index: number): boolean => index < Math.min(here, reached);
  return (
    <nav className="steps" aria-label="Steps">
      <ol>
        {steps.map((step, index) => (
          <li key={step} className={isDone(index) ? 'done' : undefined}>
            <button
              aria-current={index === here ? 'step' : undefined}
              disabled={!isReachable(step, flow.run)}
              onClick={() => goTo(step)}
            >
              <span className="number">{isDone(index) && <Check />}</span>
              <span className="name">{names[step]}</span>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
