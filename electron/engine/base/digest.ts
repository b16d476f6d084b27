import { hash, randomBytes } from 'node:crypto';

/** Short enough to read, and not to be scrubbed as an identifier. */
export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 12);
}

export function randomId(): string {
  return randomBytes(4).toString('hex');
}
