// A connection's last messages, for reading. It is never exported.
import { LIMITS } from '../base/limits.ts';
import { truncate } from '../base/text.ts';
import type { Direction, EventOf, TraceEvent } from './events.ts';

export interface ProtocolLog {
  entries: { ms: number; direction: Direction; title: string; body: string }[];
  dropped: number;
  stderr: string;
  /** The blocks of a case's prompt; empty where no text was kept. */
  block_texts: string[];
}

function titleOf(event: EventOf<'sent' | 'received'>): string {
  if (event.type === 'sent') return event.message.method;
  const { message } = event;
  if (!('method' in message)) return 'response';
  if (!('params' in message)) return message.method;
  if (message.method === '_auth/status_update') return message.method;
  if (message.method === 'session/update') {
    const { sessionUpdate } = message.params.update;
    return sessionUpdate === 'agent_message_chunk'
      ? 'answer'
      : `${message.method} ${sessionUpdate}`;
  }
  const sdk = message.params.message;
  const detail = 'subtype' in sdk ? sdk.subtype : sdk.type === 'stream_event' && sdk.event.type;
  return [message.method, sdk.type, detail].filter(Boolean).join(' ');
}

function logOf(events: TraceEvent[]): ProtocolLog {
  const [first] = events;

  const listed = events.filter(
    (event) => event.type === 'sent' || event.type === 'received' || event.type === 'omitted',
  );
  const entries = listed.slice(-LIMITS.logEntries).map((event) => {
    const ms = (event.at ?? 0) - (first?.at ?? 0);
    if (event.type === 'omitted') {
      const { direction, kind, count } = event;
      return { ms, direction, title: count > 1 ? `${kind} ×${count}` : kind, body: '' };
    }
    const body = truncate(JSON.stringify(event.message), LIMITS.errorCharacters);
    return { ms, direction: event.type, title: titleOf(event), body };
  });
  const stderr = events.findLast((event) => event.type === 'closed')?.stderr ?? '';
  return { entries, dropped: listed.length - entries.length, stderr, block_texts: [] };
}

/** One for each connection, in order. */
export function protocolLogs(trace: TraceEvent[]): ProtocolLog[] {
  const byConnection = Map.groupBy(trace, (event) =>
    'connection' in event ? (event.connection ?? null) : null,
  );
  byConnection.delete(null);
  return [...byConnection.values()].map(logOf);
}
