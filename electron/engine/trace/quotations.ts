// Finds earlier answers in a prompt that holds its history as text: plain, JSON-escaped or cut short.

const REMEMBERED_TURNS = 20;
/** So many letters in a row are no accident. A shorter answer also needs its question before it. */
const SAMPLE = { most: 24, least: 16, afterQuestion: 8 };
/** Room for a label between a question and its answer. */
const LABEL_LETTERS = 60;

function lettersOf(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

function isQuotedIn(text: string, question: string, answer: string): boolean {
  const ends = [answer.slice(0, SAMPLE.most), answer.slice(-SAMPLE.most)];
  if (
    answer.length >= SAMPLE.least &&
    ends.some((end) => text.includes(end) && !question.includes(end))
  )
    return true;
  const asked = question.slice(-SAMPLE.most);
  const at = asked ? text.indexOf(asked) : -1;
  const next = text.slice(at + asked.length, at + asked.length + LABEL_LETTERS);
  return at >= 0 && next.includes(answer.slice(0, SAMPLE.afterQuestion));
}

/** It holds the turns' words in memory only. */
export class Quotations {
  readonly #turns: { question: string; answer: string; fingerprint: string }[] = [];

  note(question: string, answer: string, fingerprint: string): void {
    const turn = { question: lettersOf(question), answer: lettersOf(answer), fingerprint };
    if (turn.answer && this.#turns.push(turn) > REMEMBERED_TURNS) this.#turns.shift();
  }

  /** The fingerprint of the latest answer that the text quotes. */
  find(text: string): string | undefined {
    const letters = this.#turns.length > 0 ? lettersOf(text) : '';
    return this.#turns.findLast(({ question, answer }) => isQuotedIn(letters, question, answer))
      ?.fingerprint;
  }
}
