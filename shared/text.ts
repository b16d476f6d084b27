export const UNREPORTED = 'unreported';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function formatCount(count: number | null): string {
  return count === null ? UNREPORTED : count.toLocaleString('en-US');
}

/** Rounds down, so that a share just under a threshold never reads as meeting it. */
export function formatShare(share: number | null): string {
  return share === null ? UNREPORTED : `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

export function formatUtc(time: string): string {
  return `${time.slice(0, 16).replace('T', ' ')} UTC`;
}

let localTime: Intl.DateTimeFormat | undefined;

/** In the operator's zone, and in a form that can be typed back in as a reset time. */
export function formatLocal(time: string | number): string {
  localTime ??= new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeStyle: 'short' });
  return localTime.format(new Date(time));
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

export function keysOf<T extends object>(table: T): (keyof T)[] {
  return Object.keys(table) as (keyof T)[];
}

export function statusLabel(status: string): string {
  return capitalize(status.replaceAll('_', ' '));
}
