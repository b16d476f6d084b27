// What an import left out. None of it is passed over in silence.
import { basename } from 'node:path';
import { describeWarning, type Warning } from '#shared/messages/warnings.ts';
import { Scrubber } from '#shared/base/scrub.ts';

const LISTED = 10;

type Kind = 'file_empty' | 'file_skipped' | 'file_unreadable' | 'line_damaged' | 'line_cut';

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

  warnings(): Warning[] {
    return [...Map.groupBy(this.#omissions, ({ code }) => code)].map(([code, omissions]) => {
      const named = omissions.filter(({ isStray }) => !isStray);
      return { code, ...firstOf(named), strays: omissions.length - named.length } as Warning;
    });
  }

  /** For the screen only. */
  describeStrays(): string | null {
    const strays = this.#omissions.filter(({ isStray }) => isStray);
    if (strays.length === 0) return null;
    return describeWarning({ code: 'file_skipped', ...firstOf(strays), strays: 0 });
  }

  #nameOf(path: string): string {
    // A file's name can be a session's id, of which the start is enough to find it.
    return this.#scrubber.scrub(
      basename(path).replace(/(?<=[\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/i, '…'),
    );
  }
}
