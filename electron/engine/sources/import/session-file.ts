// Claude Code's session files. Each line names its parent, and a message spans several lines.
import { z } from 'zod';
import { InputError, parseInput } from '#shared/input.ts';
import { wireFlag, wireText } from '#shared/trace/keep.ts';
import { SYNTHETIC_MODEL } from '#shared/trace/kept-sdk.ts';
import { isRpc } from './acp-logs.ts';
import type { ImportFormat, JsonObject } from './format.ts';

const lineSchema = z.object({
  type: z.string(),
  subtype: wireText,
  uuid: wireText,
  parentUuid: wireText,
  sessionId: wireText,
  timestamp: wireText,
  isSidechain: wireFlag,
  isMeta: wireFlag,
  isCompactSummary: wireFlag,
  isApiErrorMessage: wireFlag,
  message: z.unknown().optional(),
});
type SessionLine = z.infer<typeof lineSchema>;

/** Where a conversation stands after a line. */
interface Position {
  /** The alias of the model's last message. */
  last: string | null;
  purpose: 'prompt' | 'tool_result';
}
const START: Position = { last: null, purpose: 'prompt' };

function isCompaction({ subtype, isCompactSummary }: SessionLine): boolean {
  return (
    Boolean(isCompactSummary) ||
    subtype === 'compact_boundary' ||
    subtype === 'microcompact_boundary'
  );
}

function holdsToolResult({ message }: SessionLine): boolean {
  const { content } = Object(message) as { content?: unknown };
  return (
    Array.isArray(content) &&
    content.some((block) => (Object(block) as JsonObject).type === 'tool_result')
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

    function afterModel(line: SessionLine, before: Position): Position {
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

    function after(line: SessionLine, before: Position): Position {
      if (isCompaction(line)) return START;
      if (line.type === 'assistant' && !line.isApiErrorMessage) return afterModel(line, before);
      if (line.type !== 'user' || line.isMeta) return before;
      return { last: before.last, purpose: holdsToolResult(line) ? 'tool_result' : 'prompt' };
    }

    return () => ({
      read(raw) {
        const line = parseInput(lineSchema, raw, 'It');
        const position = after(line, positions.get(line.parentUuid ?? '') ?? START);
        if (line.uuid) positions.set(line.uuid, position);
      },
      end() {},
    });
  },
};
