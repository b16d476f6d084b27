import type { JSX } from 'react';
import { jobInProgress, useFlow } from '../state/flow.ts';
import { cancelWork } from '../state/runs.ts';
import { Button, type ButtonProps } from './Button.tsx';

/** Stopping takes a moment, in which programs are ended and their files removed. */
export function StopButton({ look, children }: ButtonProps): JSX.Element {
  const isStopping = useFlow((flow) => jobInProgress(flow)?.isStopping ?? false);
  return (
    <Button look={look} disabled={isStopping} onClick={cancelWork}>
      {isStopping ? 'Stopping…' : children}
    </Button>
  );
}
