import { create } from 'zustand';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import type { TypedWindow } from '#shared/plan-usage/typed.ts';
import { formatLocal } from '../time.ts';

export interface Draft {
  way: 'type' | 'paste';
  typed: TypedWindow[];
  paste: string;
  note: string;
}

export const FIXED_WINDOWS = ['five_hour', 'seven_day'];

/** Blank, or filled in from a reading that is to be corrected. */
export function draftOf(reading?: StoredReading): Draft {
  const windows = reading?.windows ?? [];
  const ids = new Set([...FIXED_WINDOWS, ...windows.map(({ id }) => id)]);
  const typed = [...ids].map((id) => {
    const { used_percent, resets_at } = windows.find((window) => window.id === id) ?? {};
    return {
      id,
      used: String(used_percent ?? ''),
      resets: resets_at ? formatLocal(resets_at) : '',
    };
  });
  return { way: 'type', typed, paste: '', note: reading?.note ?? '' };
}

/** By form. What is half typed outlives a look at another screen. */
export const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));
