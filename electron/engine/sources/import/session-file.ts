// The requests in Claude Code's session files.
import { InputError, parseInput } from '#shared/input.ts';
import {
  holdsToolResult,
  transcriptLineSchema,
  type TranscriptLine,
} from '#shared/thread/transcript.ts';
import { SYNTHETIC_MODEL } from '#shared/trace/kept-sdk.ts';
import { isRpc } from './acp-logs.ts';
import type { ImportFormat } from './format.ts';

/** Where a conversation stands after a line. */
interface Position {
  /** The alias of the model's last message. */
  last: string | null;
  purpose: 'prompt' | 'tool_result';
}
const START: Position = { last: null, purpose: 'prompt' };

function isCompaction({ subtype, isCompactSummary }: TranscriptLine): boolean {
  return (
    Boolean(isCompactSummary) ||
    subtype === 'compact_boundary' ||
    subtype === 'microcompact_boundary'
  );
}

export const SESSION_FILE: ImportFormat = {
  name: 'a Claude Code session file',
  matches: (line) => typeof line.type === 'string' && !isRpc(line),
  notice: {
    code: 'zeros_may_be_unreported',
    message:
      'A session file writes 0 for a counter that it never got, so a 0 here may have been unreported. A request with 0 written and 0 read is not judged.',
  },
  begin({ redactor, append }) {
    // Shared by all files: a copied history keeps its lines' ids, and a fork can point into another file.
    const positions = new Map<string, Position>();
    let lastEntry = '';

    function afterModel(line: TranscriptLine, before: Position): Position {
      const message = redactor.fromModel(line.message);
      if (!message) throw new InputError('It is a message of the model’s, but has no message id');
      if (message.model === SYNTHETIC_MODEL) return before;
      const entry = JSON.stringify(message);
      if (entry !== lastEntry) {
        const session = redactor.alias('session', line.sessionId ?? '');
        const purpose = line.isSidechain ? 'subagent' : before.purpose;
        append(
          { type: 'logged', session, purpose, message, continues: before.last },
          Date.parse(line.timestamp ?? '') || null,
        );
      }
      lastEntry = entry;
      return before.last === message.id ? before : { last: message.id, purpose: before.purpose };
    }

    function after(line: TranscriptLine, before: Position): Position {
      if (isCompaction(line)) return START;
      if (line.type === 'assistant' && !line.isApiErrorMessage) return afterModel(line, before);
      if (line.type !== 'user' || line.isMeta) return before;
      return { last: before.last, purpose: holdsToolResult(line) ? 'tool_result' : 'prompt' };
    }

    return () => ({
      read(raw) {
        const line = parseInput(transcriptLineSchema, raw, 'It');
        const position = after(line, positions.get(line.parentUuid ?? '') ?? START);
        if (line.uuid) positions.set(line.uuid, position);
      },
      end() {},
    });
  },
};
