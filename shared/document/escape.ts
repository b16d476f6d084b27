/** With these, text could move a terminal's cursor, or make XML invalid. Tabs and line feeds stay. */
export function dropControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '');
}

export function oneLine(text: string): string {
  return dropControls(text.replace(/\s+/g, ' '));
}

/** Safe in HTML and XML, as text or in a double-quoted attribute. */
export function escapeMarkup(text: string): string {
  return dropControls(text.toWellFormed()).replace(
    /[&<>"]/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

/**
 * Mentions, addresses and references to issues. GitHub links these even when they are escaped, and
 * leaves them alone only in code.
 */
const LINKED =
  /((?:(?<!\w)@[\w/.@-]*\w|(?:\b[a-z][a-z+.-]{1,20}:\/\/|\bwww\.)[^\s`|]*[^\s`|.,;:!?)]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|#\d+\b)+)/i;

function escapePunctuation(text: string): string {
  return text
    .replace(/[\\`*[\]|~#$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;');
}

/** One line of plain text, safe in a Markdown paragraph, list item or table cell. */
export function escapeMarkdown(text: string): string {
  // Splitting by a pattern with one group puts its matches at the odd places.
  const parts = oneLine(text).trim().split(LINKED);
  return parts
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : escapePunctuation(part)))
    .join('')
    .replace(/^[-+=>]|(?<=^\d+)[.)](?= |$)/, '\\$&');
}
