export const UNREPORTED = 'unreported';

/** `toLocaleString` takes several times as long, and a long run has some 300,000 figures. */
export function formatCount(count: number | null): string {
  if (count === null) return UNREPORTED;
  return String(Math.round(count)).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** Rounds down, so that a share just under a threshold never reads as meeting it. */
export function formatShare(share: number | null): string {
  return share === null ? UNREPORTED : `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
