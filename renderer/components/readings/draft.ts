import type { StoredReading } from '#shared/plan-usage/reading.ts';
import type { TypedWindow } from '#shared/plan-usage/typed.ts';
import { formatLocal } from '#shared/base/time.ts';
import type { Draft } from '../../state/drafts.ts';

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

/** Leaves out a reset time that a correction did not touch, which may be past or rounded. */
export function editsOf(typed: Draft['typed'], corrects?: StoredReading): TypedWindow[] {
  const shown = draftOf(corrects).typed;
  return typed.map(({ id, used, resets }) => {
    const isTouched = shown.find((window) => window.id === id)?.resets !== resets;
    return { id, used, ...(isTouched && { resets }) };
  });
}

export function isBlank({ typed, paste, note }: Draft): boolean {
  const texts = [paste, note, ...typed.flatMap(({ used, resets }) => [used, resets])];
  return texts.every((text) => text.trim() === '');
}
