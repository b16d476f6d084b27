// The lines that Claude Code adds to a transcript and a rebuilding client leaves out, fit to publish.
import { unique } from '../base/collections.ts';
import type { Section } from '../document/table.ts';

export const PLACES = {
  start: 'Before the first user line',
  first_question: 'After the first user line',
  question: 'After each later user line',
  tool_result: 'After the results of a tool call',
  answer: 'After an answer',
};
export type Place = keyof typeof PLACES;

export interface MissingLine {
  place: Place;
  attachment: Record<string, unknown>;
}

/** Other types can quote the user's files, skills or repository. */
const CLAUDE_CODES_OWN = ['environment', 'model', 'date', 'total_tokens_reminder'];
const LOCAL_FIELD = /director|path|version|uuid|^date$/i;

/** Whatever is the user's own becomes the name of its field, in angle brackets. */
export function publishable(
  attachment: Record<string, unknown>,
  scrub: (text: string) => string,
): MissingLine['attachment'] {
  const isOwn = CLAUDE_CODES_OWN.includes(String(attachment.type));
  const text = JSON.stringify(attachment, function (this: unknown, field, value: unknown) {
    if (Array.isArray(value))
      return value
        .slice(0, 1)
        .map((one: unknown) => (typeof one === 'string' ? `<${field}>` : one));
    if (typeof value !== 'string' || Array.isArray(this)) return value;
    const isShown =
      field === 'type' || field === 'userEmail' || (isOwn && !LOCAL_FIELD.test(field));
    return isShown ? scrub(value) : `<${field}>`;
  });
  return JSON.parse(text) as MissingLine['attachment'];
}

/** Each line as a client would write it, under the place where it goes. */
export function linesByPlace(lines: MissingLine[]): Section[] {
  return [...Map.groupBy(lines, ({ place }) => place)].map(([place, own]) => ({
    title: PLACES[place],
    lines: own.map(({ attachment }) => JSON.stringify({ type: 'attachment', attachment })),
  }));
}

/** Only the first question is compared: after a miss, Claude Code adds its lines again at later ones. */
export function describeLineChanges(earlier: MissingLine[], now: MissingLine[]): string {
  const [was, is] = [earlier, now].map(
    (lines) =>
      new Map(
        lines.flatMap(({ place, attachment }) =>
          place === 'first_question'
            ? [[String(attachment.type), Object.keys(attachment).join()]]
            : [],
        ),
      ),
  );
  const typesWhere = (test: (before?: string, after?: string) => boolean): string =>
    unique([...(was?.keys() ?? []), ...(is?.keys() ?? [])])
      .filter((type) => test(was?.get(type), is?.get(type)))
      .join(', ');
  const changes = {
    new: typesWhere((before) => !before),
    gone: typesWhere((_, after) => !after),
    'with other fields': typesWhere(
      (before, after) => Boolean(before && after) && before !== after,
    ),
  };
  return (
    Object.entries(changes)
      .flatMap(([what, types]) => (types ? `${what}: ${types}` : []))
      .join('; ') || 'the same lines'
  );
}
