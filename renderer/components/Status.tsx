import { CircleAlert, CircleCheck, CircleMinus, CircleX, LoaderCircle } from 'lucide-react';
import type { JSX } from 'react';
import { statusLabel } from '#shared/base/text.ts';
import { toneOf, type Tone } from '#shared/document/tone.ts';

const SHAPES = {
  good: CircleCheck,
  bad: CircleX,
  warning: CircleAlert,
  busy: LoaderCircle,
  neutral: CircleMinus,
};

export function Icon({ tone }: { tone: Tone }): JSX.Element {
  const Shape = SHAPES[tone];
  return <Shape className={`icon toned ${tone}`} />;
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
