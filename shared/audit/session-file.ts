// What is kept of one of Claude Code's session files, and the judging of it.
import { predecessorsOf } from '../cache/continuation.ts';
import { judgeRequests, type JudgedRequest } from '../cache/judge.ts';
import { DEFAULTS } from '../base/defaults.ts';
import { Ledger } from '../requests/ledger.ts';
import type { EventOf } from '../trace/events.ts';

export const CLIENT_KINDS = {
  sdk: 'ACP and the SDK',
  terminal: 'Terminal',
  app: 'Editor or desktop app',
  unknown: 'Not stated',
};
export type ClientKind = keyof typeof CLIENT_KINDS;

/** Its session and message are digests, which are the same in every file and at every reading. */
export type KeptRequest = EventOf<'request'> & { session: string; client: ClientKind };

export interface KeptFile {
  /** A digest of its working folder, and that folder's name. */
  project: string;
  project_name: string;
  damaged_lines: number;
  requests: KeptRequest[];
}

export function clientKindOf(entrypoint: string | null | undefined): ClientKind {
  if (!entrypoint) return 'unknown';
  return entrypoint === 'cli' ? 'terminal' : /sdk|acp/.test(entrypoint) ? 'sdk' : 'app';
}

/** Judges files one by one, oldest first, so that only one of them has to be in memory. */
export class FileJudge {
  /** The last request of each file so far, by its answer. A rebuilt history begins where that ends. */
  readonly #ends = new Map<string, KeptRequest>();

  /** A file's requests, after those of earlier files that they continue. */
  withPast(own: KeptRequest[]): KeptRequest[] {
    const past = own.flatMap(
      ({ transcript }) => this.#ends.get(transcript?.history?.[0]?.fingerprint ?? '') ?? [],
    );
    const last = own.at(-1);
    for (const reply of last?.replies ?? []) if (last) this.#ends.set(reply, last);
    return [...past, ...own];
  }

  judge(own: KeptRequest[]): [KeptRequest, JudgedRequest][] {
    const kept = this.withPast(own);
    const { requests } = Ledger.of(kept);
    return judgeRequests(requests, predecessorsOf(requests, []), DEFAULTS.min_reuse).flatMap(
      (judged, index) => {
        const request = kept[index];
        return request ? [[request, judged]] : [];
      },
    );
  }
}
