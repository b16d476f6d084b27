import type { JSX } from 'react';
import { statusLabel } from '#shared/base/text.ts';
import { toneOf, type Tone } from '#shared/document/tone.ts';

const SHAPES: Record<Tone, string> = {
  good: 'M5 8.3l2 2 4-4.4',
  bad: 'M5.7 5.7l4.6 4.6m0-4.6l-4.6 4.6',
  warning: 'M8 4.6v4M8 11.2v.1',
  busy: 'M8 1.2A6.8 6.8 0 0 1 14.8 8',
  neutral: 'M5.3 8h5.4',
};

export function Icon({ tone }: { tone: Tone }): JSX.Element {
  return (
    <svg className={`icon ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="6.8" />
      <path d={SHAPES[tone]} />
    </svg>
  );
}

/** A shape and a word, so that colour is never the only sign. */
export function Status({ status, text }: { status: string; text?: string }): JSX.Element {
  return (
    <span className="status">
      <Icon tone={toneOf(status)} />
      {text ?? statusLabel(status)}
    </span>
  );
}
