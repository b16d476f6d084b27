import { create } from 'zustand';
import type { TypedWindow } from '#shared/plan-usage/typed.ts';

export interface Draft {
  way: 'type' | 'paste';
  typed: TypedWindow[];
  paste: string;
  note: string;
}

/** By form. A reading that is half typed outlives a look at another screen. */
export const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));
