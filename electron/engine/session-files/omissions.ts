// What an import or an audit left out. None of it is passed over in silence.
import { basename } from 'node:path';
import { describeWarning, type Warning } from '#shared/messages/warnings.ts';
import { Scrubber } from '#shared/base/scrub.ts';

const LISTED = 10;

type Kind = Extract<Warning['code'], `${'file' | 'link'}_${string}` | `line_${string}`>;

const UNREAD: Kind[] = ['file_unreadable', 'file_too_large', 'link_broken'];

interface Omission {
  code: Kind;
  place: string;
  /** The file only happened to lie in an imported folder, so its name stays out of the report. */
  isStray: boolean;
}

function firstOf(omissions: Omission[]): { names: string[]; more: number } {
  const names = omissions.slice(0, LISTED).map(({ place }) => place);
  return { names, more: omissions.length - names.length };
}

export class Omissions {
  readonly #omissions: Omission[] = [];
  readonly #scrubber: Scrubber;

  constructor(scrubber: Scrubber) {
    this.#scrubber = scrubber;
  }

  note(code: Kind, path: string, line?: number): void {
    const name = this.#nameOf(path);
    const place = line === undefined ? name : `${name}, line ${line}`;
    this.#omissions.push({ code, place, isStray: false });
  }

  noteStray(code: Kind, path: string): void {
    this.#omissions.push({ code, place: this.#nameOf(path), isStray: true });
  }

  /** A folder's name can be a project's, which no report holds. */
  noteInFolder(code: Kind, path: string): void {
    if (path.endsWith('.jsonl')) this.note(code, path);
    else this.noteStray(code, path);
  }

  warnings(): Warning[] {
    return [...Map.groupBy(this.#omissions, ({ code }) => code)].map(([code, omissions]) => {
      const named = omissions.filter(({ isStray }) => !isStray);
      return { code, ...firstOf(named), strays: omissions.length - named.length } as Warning;
    });
  }

  /** For the screen only. */
  describeStrays(): string {
    const strays = this.#omissions.filter(({ isStray }) => isStray);
    const sentences = [...Map.groupBy(strays, ({ code }) => code)].map(([code, alike]) =>
      describeWarning({ code, ...firstOf(alike), strays: 0 } as Warning),
    );
    return sentences.join(' ');
  }

  /** Whether requests may lie in what could not be read. */
  get hasUnread(): boolean {
    return this.#omissions.some(({ code }) => UNREAD.includes(code));
  }

  #nameOf(path: string): string {
    // A file's name can be a session's id, of which the start is enough to find it.
    return this.#scrubber.scrub(
      basename(path).replace(/(?<=[\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/i, '…'),
    );
  }
}
