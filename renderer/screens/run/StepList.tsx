import { Check } from 'lucide-react';
import type { JSX } from 'react';
import { kindIn, modeIn, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { STEPS, isReachable, stepOf, stepsFor } from '../../state/steps.ts';

export function StepList(): JSX.Element {
  const flow = useFlow();
  const steps = stepsFor(modeIn(flow));
  const names = kindIn(flow) === 'watch' ? { ...STEPS, cases: 'Your client' } : STEPS;
  const here = steps.indexOf(stepOf(flow.run));
  return (
    <nav className="steps" aria-label="Steps">
      <ol>
        {steps.map((step, index) => (
          <li key={step} className={index < here ? 'done' : undefined}>
            <button
              aria-current={index === here ? 'step' : undefined}
              disabled={!isReachable(step, flow.run)}
              onClick={() => goTo(step)}
            >
              <span className="number">{index < here && <Check />}</span>
              <span className="name">{names[step]}</span>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
