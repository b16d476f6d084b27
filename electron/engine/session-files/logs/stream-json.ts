// What `claude -p --output-format stream-json` prints: the raw messages that an adapter passes on.
import type { ImportFormat } from '../format.ts';

export const STREAM_JSON: ImportFormat = {
  name: 'Claude Code’s stream-json',
  matches: (line) => typeof line.type === 'string' && typeof line.session_id === 'string',
  begin: (sink) => ({
    openFile() {
      let at: number | null = null;
      const tap = sink.openConnection(() => at);
      /** The sessions whose turn has not ended. The stream shows no prompts, only their results. */
      const asking = new Set<unknown>();
      return {
        read(message) {
          const { type, session_id: sessionId, stop_reason } = message;
          const time = Date.parse(String(message.timestamp)) || null;
          // A result has no time of its own, but ends the turn of the lines before it.
          at = type === 'result' ? (time ?? at) : time;
          const isOfTurn =
            type === 'system'
              ? message.subtype === 'init'
              : type === 'assistant' || type === 'stream_event';
          if (isOfTurn && !asking.has(sessionId)) {
            asking.add(sessionId);
            tap.sent({ id: sessionId, method: 'session/prompt', params: { sessionId } });
          }
          tap.received({ method: '_claude/sdkMessage', params: { sessionId, message } });
          if (type === 'result' && asking.delete(sessionId))
            tap.received({ id: sessionId, result: { stopReason: stop_reason ?? 'end_turn' } });
        },
        end: () => tap.close(null),
      };
    },
  }),
};
