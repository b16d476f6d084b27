// What an import left out. None of it is passed over in silence.
import { basename } from 'node:path';
import { formatCount } from '#shared/figures.ts';
import type { Notice } from '#shared/schemas.ts';
import { Scrubber } from '#shared/scrub.ts';

const LISTED = 10;

const KINDS = {
  file_empty: 'Empty',
  file_skipped: 'Left out, as no conversation in a known form',
  file_unreadable: 'Left out, as they could not be read',
  line_damaged: 'Left out, as damaged or of another kind',
  line_cut: 'Left out, as cut short at the end of its file',
};

export class Omissions {
  readonly #places = new Map<keyof typeof KINDS, string[]>();
  readonly #scrubber: Scrubber;

  constructor(scrubber: Scrubber) {
    this.#scrubber = scrubber;
  }

  note(code: keyof typeof KINDS, path: string, line?: number): void {
    // A file's name can be a session's id, of which the start is enough to find it.
    const name = this.#scrubber.scrub(
      basename(path).replace(/(?<=[\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/i, '…'),
    );
    const places = this.#places.get(code) ?? [];
    this.#places.set(code, places);
    places.push(line === undefined ? name : `${name}, line ${line}`);
  }

  notices(): Notice[] {
    return [...this.#places].map(([code, places]) => {
      const more =
        places.length > LISTED ? `; and ${formatCount(places.length - LISTED)} more` : '';
      return { code, message: `${KINDS[code]}: ${places.slice(0, LISTED).join('; ')}${more}.` };
    });
  }
}
