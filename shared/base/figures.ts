export const UNREPORTED = 'unreported';

export function formatCount(count: number | null): string {
  return count === null ? UNREPORTED : count.toLocaleString('en-US');
}

/** Rounds down, so that a share just under a threshold never reads as meeting it. */
export function formatShare(share: number | null): string {
  return share === null ? UNREPORTED : `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
