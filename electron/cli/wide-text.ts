// Measures and wraps text in which a character can take no column, or two.
import wrapAnsi from 'wrap-ansi';

export { default as widthOf } from 'string-width';

/** A word that is longer than a line stays whole, as it may be a path to copy. */
export function wrap(text: string, columns: number): string {
  return wrapAnsi(text, columns);
}
