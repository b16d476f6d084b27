import type { TypedWindow } from '#shared/plan-usage/typed.ts';

/** A reading as it stands in its form. */
export interface Draft {
  way: 'type' | 'paste';
  typed: Required<TypedWindow>[];
  paste: string;
  note: string;
}
