import type { JSX } from 'react';
import { capitalize } from '#shared/base/text.ts';

/** `entries` maps a swatch's class to its meaning. */
export function Legend({ entries }: { entries: Record<string, string> }): JSX.Element {
  return (
    <small className="legend">
      {Object.entries(entries).map(([look, meaning]) => (
        <span key={look}>
          <i className={look} />
          {capitalize(meaning)}
        </span>
      ))}
    </small>
  );
}
