import { baseModel } from '../base/models.ts';
import { escapeRegExp } from '../base/text.ts';

function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_`~\\]/g, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether an answer names what is expected and, if that is an id, no other id of its form. */
export function answerMatches(answer: string, expected: string): boolean {
  const wanted = plain(expected).replace(/(?<=.)[.!]$/, '');
  const isId = /^(?=.*\p{L})(?=.*\d)\S+$/u.test(wanted);
  const form = isId ? escapeRegExp(wanted).replace(/\d+/g, '\\d+') : escapeRegExp(wanted);
  const named = plain(answer).match(
    new RegExp(`(?<![\\p{L}\\p{N}])${form}(?![\\p{L}\\p{N}])`, 'gu'),
  );
  return named?.every((name) => name === wanted) ?? false;
}

/** `resolved` is what the runtime made of the name, which only counts for an alias. */
export function modelMatches(answered: string, asked: string, resolved: string | null): boolean {
  const name = baseModel(asked);
  if (name.startsWith('claude-')) return baseModel(answered) === name;
  return resolved
    ? baseModel(answered) === baseModel(resolved)
    : baseModel(answered).includes(name);
}
