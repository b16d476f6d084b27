import type { JSX } from 'react';
import { LIMITS } from '#shared/base/limits.ts';
import { windowLabel } from '#shared/plan-usage/reading.ts';
import type { TypedWindow } from '#shared/plan-usage/typed.ts';
import { Button } from '../Button.tsx';
import { FIXED_WINDOWS } from './draft.ts';

const MODEL_WEEK = 'seven_day:';

interface Props {
  typed: Required<TypedWindow>[];
  onChange: (typed: Required<TypedWindow>[]) => void;
}

export function TypedWindows({ typed, onChange }: Props): JSX.Element {
  return (
    <div className="stack tight">
      <div className="typed">
        <small>Meter</small>
        <small>Percent used</small>
        <small>Resets</small>
        {typed.flatMap((window, index) => {
          const label = windowLabel(window.id);
          const edit = (changed: Partial<TypedWindow>): void =>
            onChange(typed.with(index, { ...window, ...changed }));
          return [
            index < FIXED_WINDOWS.length ? (
              <span key={index}>{label}</span>
            ) : (
              <input
                key={index}
                aria-label="Model that has its own weekly meter"
                placeholder="e.g. Sonnet"
                value={window.id.slice(MODEL_WEEK.length)}
                onChange={({ target }) => edit({ id: MODEL_WEEK + target.value.toLowerCase() })}
              />
            ),
            <input
              key={`${index} used`}
              aria-label={`${label}: percent used`}
              placeholder="e.g. 28"
              value={window.used}
              onChange={({ target }) => edit({ used: target.value })}
            />,
            <input
              key={`${index} resets`}
              aria-label={`${label}: resets`}
              placeholder={index === 0 ? 'e.g. in 3 hr 12 min' : 'e.g. Thu 9:00 AM'}
              value={window.resets}
              onChange={({ target }) => edit({ resets: target.value })}
            />,
          ];
        })}
      </div>
      <p>
        <Button
          look="link"
          disabled={typed.length >= LIMITS.windows}
          onClick={() => onChange([...typed, { id: MODEL_WEEK, used: '', resets: '' }])}
        >
          Add a model’s weekly meter
        </Button>
      </p>
    </div>
  );
}
