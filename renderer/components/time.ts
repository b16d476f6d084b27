/** In the operator's zone, and in a form that can be typed back in as a reset time. */
export function formatLocal(time: string | number): string {
  return new Date(time).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' });
}
