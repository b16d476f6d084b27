// The lines that Claude Code adds to a transcript and a rebuilding client leaves out, fit to publish.

const PLACES = {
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
export function linesByPlace(lines: MissingLine[]): { place: string; code: string }[] {
  return [...Map.groupBy(lines, ({ place }) => place)].map(([place, own]) => ({
    place: PLACES[place],
    code: own
      .map(({ attachment }) => JSON.stringify({ type: 'attachment', attachment }))
      .join('\n'),
  }));
}

/** Only the first question counts, because after a miss Claude Code adds its lines again at later ones. */
function fieldsByType(lines: MissingLine[]): Map<string, string> {
  const first = lines.filter(({ place }) => place === 'first_question');
  return new Map(
    first.map(({ attachment }) => [String(attachment.type), Object.keys(attachment).join()]),
  );
}

export function describeLineChanges(earlier: MissingLine[], now: MissingLine[]): string {
  const was = fieldsByType(earlier);
  const is = fieldsByType(now);
  const changes = {
    'new lines': [...is.keys()].filter((type) => !was.has(type)),
    'lines that are gone': [...was.keys()].filter((type) => !is.has(type)),
    'lines with different fields': [...was.keys()].filter(
      (type) => is.has(type) && is.get(type) !== was.get(type),
    ),
  };
  const described = Object.entries(changes)
    .filter(([, types]) => types.length > 0)
    .map(([what, types]) => `${what}: ${types.join(', ')}`);
  return described.join('; ') || 'the lines are the same';
}
