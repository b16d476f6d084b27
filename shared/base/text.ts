export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function uncapitalize(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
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

export function statusLabel(status: string): string {
  return capitalize(status.replaceAll('_', ' '));
}

/** Such as "a, b or c". */
export function anyOf(items: string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(items);
}
