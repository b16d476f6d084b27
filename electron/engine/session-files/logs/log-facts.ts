// A log's requests in the form of a session file's, so that an audit keeps and links both alike.
import { realpathSync, statSync } from 'node:fs';
import { gapsOf } from '#shared/audit/rows.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { predecessorsOf } from '#shared/cache/continuation.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { hasLeft, type ModelRequest } from '#shared/requests/request.ts';
import type { Fact } from '#shared/trace/events.ts';
import { digest } from '../../base/digest.ts';
import { Redactor } from '../../trace/redactor.ts';
import type { SessionAnswer, SessionFacts, SessionLine } from '../facts.ts';
import { sinkFor, type ImportSink } from '../format.ts';

/** No file has this line, so a request after it continues the latest of its session, in any file. */
const EARLIER_RUN = 'earlier';

/** What it stores is compared with other files, so it cannot be salted. */
class UnsaltedRedactor extends Redactor {
  override fingerprint(value: unknown): string {
    return digest(value ?? null);
  }
}

export class LogFacts {
  readonly sink: ImportSink;
  readonly #path: string;
  readonly #ledger = new Ledger();
  /** By alias. */
  readonly #digests = new Map<string | null, string>();

  constructor(path: string, scrubber: Scrubber) {
    const redactor = new UnsaltedRedactor(scrubber, 'third_party');
    // A link to the same file must give its requests the same ids.
    this.#path = realpathSync(path);
    redactor.beginFile(this.#path);
    redactor.onAlias = (alias, idDigest) => this.#digests.set(alias, idDigest);
    const append = (fact: Fact, at: number | null): void => this.#ledger.add({ ...fact, at });
    this.sink = sinkFor(this.#ledger, redactor, append, () => 1);
  }

  facts(): SessionFacts {
    const requests = this.#ledger.requests.filter(hasLeft);
    const predecessors = predecessorsOf(requests, this.#ledger.connections);
    const ids = new Map<unknown, string>();
    const sessions = new Set<string | null>();
    const lines: SessionLine[] = [];
    const answers: SessionAnswer[] = [];
    for (const [index, request] of requests.entries()) {
      const { at, session, purpose, message } = request;
      const id = this.#digests.get(message) ?? digest([this.#path, index]);
      const line = digest([this.#path, id]);
      const mayGoOn = !request.is_turn_total && !sessions.has(session);
      const parent = ids.get(predecessors.get(request)) ?? (mayGoOn ? EARLIER_RUN : null);
      lines.push(
        { id: `${line}?`, parent, at, kind: purpose === 'tool_result' ? purpose : 'prompt' },
        { id: line, parent: `${line}?`, at, kind: 'answer', answer: id },
      );
      answers.push(this.#answerOf(request, id));
      ids.set(request, line);
      sessions.add(session);
    }
    const born_at = statSync(this.#path).birthtimeMs;
    return { project: digest(''), project_name: 'unknown', born_at, lines, answers };
  }

  #answerOf(request: ModelRequest, id: string): SessionAnswer {
    const { model, stop_reason, ...usage } = request.usage;
    const given = Object.entries(request.setup).filter(([, value]) => value !== undefined);
    return {
      message: { id, model, stop_reason, usage: { ...usage, iterations: request.passes } },
      replies: [],
      session: this.#digests.get(request.session) ?? digest(this.#path),
      client: 'sdk',
      agent: request.purpose === 'subagent' ? (request.conversation ?? '') : null,
      setup: Object.fromEntries(given) as Record<string, string>,
      is_copy: true,
      is_logged: true,
      // What is unseen is worked out again, once the session's other files are known.
      gaps: { ...gapsOf(request), unseen_tokens: 0 },
      is_compaction: request.is_compaction,
      claimed: request.claimed,
    };
  }
}
