// What an import left out. None of it is passed over in silence.
import { basename } from 'node:path';
import { formatCount, plural } from '#shared/base/figures.ts';
import type { Notice } from '#shared/messages/warnings.ts';
import { Scrubber } from '#shared/base/scrub.ts';

const LISTED = 10;

const KINDS = {
  file_empty: 'Empty',
  file_skipped: 'Left out, as they hold no conversation in a known form',
  file_unreadable: 'Left out, as they could not be read',
  line_damaged: 'Left out, as damaged or of another kind',
  line_cut: 'Left out, as cut short at the end of its file',
};
type Kind = keyof typeof KINDS;

interface Omission {
  code: Kind;
  place: string;
  /** The file only happened to lie in an imported folder, so its name stays out of the report. */
  isStray: boolean;
}

function listOf(omissions: Omission[]): string[] {
  const places = omissions.slice(0, LISTED).map(({ place }) => place);
  const more = omissions.length - places.length;
  return more > 0 ? [...places, `and ${formatCount(more)} more`] : places;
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

  notices(): Notice[] {
    return [...Map.groupBy(this.#omissions, ({ code }) => code)].map(([code, omissions]) => {
      const named = omissions.filter(({ isStray }) => !isStray);
      const parts = listOf(named);
      const strays = omissions.length - named.length;
      if (strays > 0) parts.unshift(`${plural(strays, 'file')} in the folder`);
      return { code, message: `${KINDS[code]}: ${parts.join('; ')}.` };
    });
  }

  /** For the screen only. */
  describeStrays(): string | null {
    const strays = this.#omissions.filter(({ isStray }) => isStray);
    if (strays.length === 0) return null;
    return `These files hold no conversation, and were left out: ${listOf(strays).join('; ')}.`;
  }

  #nameOf(path: string): string {
    // A file's name can be a session's id, of which the start is enough to find it.
    return this.#scrubber.scrub(
      basename(path).replace(/(?<=[\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/i, '…'),
    );
  }
}
