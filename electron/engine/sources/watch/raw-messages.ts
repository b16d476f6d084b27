// The watch asks for raw SDK messages in every session. A client only gets those that it asked for.
import { fieldsOf, type Fields } from './fields.ts';

function isWanted(asked: unknown, { type, subtype, origin }: Fields): boolean {
  if (!Array.isArray(asked)) return Boolean(asked);
  return asked
    .map(fieldsOf)
    .some(
      (filter) =>
        filter.type === type &&
        [undefined, subtype].includes(filter.subtype) &&
        [undefined, fieldsOf(origin).kind].includes(filter.origin),
    );
}

export class RawMessageFilter {
  readonly #byRequest = new Map<unknown, unknown>();
  readonly #bySession = new Map<unknown, unknown>();

  /** For a request that opens a session, as the client wrote it. */
  noteOpening({ id, method, params }: Fields): void {
    const { sessionId, _meta } = fieldsOf(params);
    const asked = fieldsOf(fieldsOf(_meta).claudeCode).emitRawSDKMessages;
    if (sessionId === undefined || method === 'session/fork') this.#byRequest.set(id, asked);
    // The adapter goes on with a session that is already open as it was first asked to.
    else if (!this.#bySession.has(sessionId)) this.#bySession.set(sessionId, asked);
  }

  /** For each of the adapter's messages. */
  lets({ id, method, params, result }: Fields): boolean {
    if (method === undefined && this.#byRequest.has(id)) {
      this.#bySession.set(fieldsOf(result).sessionId, this.#byRequest.get(id));
      this.#byRequest.delete(id);
    }
    if (method !== '_claude/sdkMessage') return true;
    const { sessionId, message } = fieldsOf(params);
    return isWanted(this.#bySession.get(sessionId), fieldsOf(message));
  }
}
