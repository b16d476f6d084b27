import { barScale, type Segment, type Stack } from '../document/bars.ts';

export type { Segment };

export function stackedBars(stacks: Stack[]): Segment[][] {
  return stacks.map(barScale(stacks));
}
