import { DAY, HOUR } from '../text.ts';
import type { PlanWindow } from './reading.ts';

/** One window of one reading. */
export interface Sample extends PlanWindow {
  taken_at: string;
}

/**
 * How far a reset time may move within one window. Displays round it, at worst to "in 3 hr" or
 * "in 2 days", while a real reset moves it by the window's whole length.
 */
function wobble(id: string): number {
  return id === 'five_hour' ? HOUR : DAY;
}

export function wasReset(before: Sample, after: Sample): boolean {
  if (
    before.used_percent !== null &&
    after.used_percent !== null &&
    after.used_percent < before.used_percent
  ) {
    return true;
  }
  if (before.resets_at === null) return false;
  const due = Date.parse(before.resets_at);
  const now = Date.parse(after.taken_at);
  if (after.resets_at === null) return due <= now;
  const next = Date.parse(after.resets_at);
  return Math.abs(next - due) > wobble(before.id) || Math.max(due, next) <= now;
}
