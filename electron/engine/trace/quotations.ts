// Finds earlier questions and answers in a prompt that holds its history as text: plain,
// JSON-escaped, reordered or cut short. Their words are held in memory only.
import { LIMITS } from '#shared/base/limits.ts';
import { REPLY_MARK } from '#shared/run/replies.ts';

const REMEMBERED = 200;
/** So many letters in a row are no accident. Fewer only count with a second sign. */
const SAMPLE = { sure: 24, short: 16, least: 8 };
/** In UTF-8, as a few Chinese letters say as much as many Latin ones. */
const DISTINCTIVE_BYTES = 20;
/** What clients put before a question that they paste. */
const LABEL = '(?:user|human|asked|said|question|prompt|content|text)\\d*';

function lettersOf(text: string): string {
  return text
    .replace(/\\{1,8}u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\{1,8}[nrt]|&#?\w{2,6};|[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

function endsOf(letters: string, length = SAMPLE.sure): string[] {
  return [letters.slice(0, length), letters.slice(-length)];
}

function remember<T>(list: T[], one: T): void {
  if (list.push(one) > REMEMBERED) list.shift();
}

export class Answers {
  readonly #answers: { samples: string[]; fingerprint: string }[] = [];

  /** An answer that only repeats its question says nothing about where a later text came from. */
  note(question: string, answer: string, fingerprint: string): void {
    const [asked, letters] = [lettersOf(question), lettersOf(answer)];
    const ends = letters.length >= SAMPLE.short ? endsOf(letters) : [];
    const samples = [...(answer.match(REPLY_MARK) ?? []), ...ends];
    remember(this.#answers, {
      samples: samples.filter((sample) => !asked.includes(sample)),
      fingerprint,
    });
  }

  /** The fingerprint of the latest answer that the text quotes. */
  find(text: string): string | undefined {
    const letters = this.#answers.length > 0 ? lettersOf(text) : '';
    return this.#answers.findLast(({ samples }) => samples.some((one) => letters.includes(one)))
      ?.fingerprint;
  }
}

/** Independent calls often fill one template, so what both texts begin and end with is set aside. */
function ownPartsOf(a: string, b: string): [string, string] {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start += 1;
  let end = 0;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end += 1;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}

/** The pieces of a question that the text holds. The same question again holds none. */
function piecesIn(text: string, question: string): string[] {
  if (text.includes(question))
    return text.length - question.length >= SAMPLE.least ? [question] : [];
  const [own, rest] = ownPartsOf(question, text);
  const samples = [...endsOf(question, SAMPLE.short), ...endsOf(question), ...endsOf(own)];
  // Words that the question repeats are filler, which another question can have as well.
  const isOnce = (sample: string): boolean =>
    question.indexOf(sample) === question.lastIndexOf(sample);
  return samples.filter((one) => one.length >= SAMPLE.short && rest.includes(one) && isOnce(one));
}

/** A question's end can be a file or a piece of code, which another question is also about. */
function isSure(piece: string, question: string, text: string): boolean {
  const isEnd = piece !== question && !question.startsWith(piece);
  const isLong = !isEnd && Buffer.byteLength(piece) >= DISTINCTIVE_BYTES;
  return isLong || new RegExp(LABEL + piece.slice(0, SAMPLE.sure)).test(text);
}

export class Questions {
  readonly #questions: { letters: string; fingerprint: string }[] = [];

  note(question: string, fingerprint: string): void {
    const whole = lettersOf(question);
    const half = LIMITS.comparedCharacters / 2;
    const letters = whole.length > 2 * half ? endsOf(whole, half).join('') : whole;
    if (letters.length >= SAMPLE.least) remember(this.#questions, { letters, fingerprint });
  }

  /** The fingerprint of the latest question that the text quotes. One short match, such as "Thank you", is chance. */
  find(prompt: string): string | undefined {
    const text = this.#questions.length > 0 ? lettersOf(prompt) : '';
    const found = new Map<string, string>();
    for (const { letters, fingerprint } of this.#questions.toReversed()) {
      const pieces = piecesIn(text, letters).filter((one) => !this.#isTemplate(one, letters));
      if (pieces.length === 0) continue;
      if (!found.has(letters)) found.set(letters, fingerprint);
      if (found.size > 1 || pieces.some((one) => isSure(one, letters, text)))
        return [...found.values()][0];
    }
    return undefined;
  }

  /** Whether the client also put this piece of a question into another one. */
  #isTemplate(piece: string, question: string): boolean {
    return this.#questions.some(
      ({ letters }) => letters.includes(piece) && !letters.includes(question),
    );
  }
}
