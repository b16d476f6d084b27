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

/** A list price. One that is under a cent must not read as nothing. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.005) return 'under $0.01';
  const cents = Math.round(usd * 100);
  return `$${formatCount(Math.trunc(cents / 100))}.${String(cents % 100).padStart(2, '0')}`;
}

/** Sums of prices are kept to a millionth of a dollar, so that their order changes nothing. */
export function roundUsd(usd: number | null): number | null {
  return usd === null ? null : Math.round(usd * 1e6) / 1e6;
}
