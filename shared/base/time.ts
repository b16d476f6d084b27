export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

function toTheMinute(isoTime: string): string {
  return isoTime.slice(0, 16).replace('T', ' ');
}

export function formatUtc(time: string): string {
  return `${toTheMinute(time)} UTC`;
}

/** In the operator's zone, and in a form that can be typed back in as a reset time. */
export function formatLocal(time: string | number): string {
  const date = new Date(time);
  return toTheMinute(new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString());
}
