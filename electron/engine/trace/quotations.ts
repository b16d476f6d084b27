// Finds earlier questions and answers in a prompt that holds its history as text: plain,
// JSON-escaped, reordered or cut short. Their words are held in memory only.
import { REPLY_MARK } from '#shared/run/replies.ts';

const REMEMBERED = 200;
/** So many letters in a row are no accident. A whole question can be shorter than a part of an answer. */
const SAMPLE = { most: 24, ofAnswer: 16, ofQuestion: 8 };

function lettersOf(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\+[nrt]|&#?\w{2,6};|[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

function endsOf(letters: string): string[] {
  return [letters.slice(0, SAMPLE.most), letters.slice(-SAMPLE.most)];
}

function remember<T>(list: T[], one: T): void {
  if (list.push(one) > REMEMBERED) list.shift();
}

export class Answers {
  readonly #answers: { samples: string[]; fingerprint: string }[] = [];

  /** An answer that only repeats its question says nothing about where a later text came from. */
  note(question: string, answer: string, fingerprint: string): void {
    const [asked, letters] = [lettersOf(question), lettersOf(answer)];
    const ends = letters.length >= SAMPLE.ofAnswer ? endsOf(letters) : [];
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

function isQuotedIn(text: string, question: string): boolean {
  const [own, rest] = ownPartsOf(question, text);
  // The same question again is a new conversation, but one that goes on after it is not.
  if (own === '') return rest.length >= SAMPLE.ofQuestion;
  const opening = question.slice(0, SAMPLE.ofAnswer);
  const samples = [opening, ...endsOf(own)].filter(({ length }) => length >= SAMPLE.ofQuestion);
  // Words that the question repeats are filler, which another question can have as well.
  const occurrences = (sample: string, within: string): number => within.split(sample).length - 1;
  return (
    samples.some((one) => rest.includes(one) && occurrences(one, question) === 1) ||
    text.includes(question)
  );
}

export class Questions {
  readonly #questions: { letters: string; fingerprint: string }[] = [];

  /** One word, such as "continue", can stand in any prompt. */
  note(question: string, fingerprint: string): void {
    const letters = lettersOf(question);
    const isOneWord = /^\W*\w+\W*$/.test(question);
    if (letters.length >= SAMPLE.ofQuestion && !isOneWord)
      remember(this.#questions, { letters, fingerprint });
  }

  /** The fingerprint of the latest question that the text quotes. */
  find(text: string): string | undefined {
    const letters = this.#questions.length > 0 ? lettersOf(text) : '';
    return this.#questions.findLast((question) => isQuotedIn(letters, question.letters))
      ?.fingerprint;
  }
}
