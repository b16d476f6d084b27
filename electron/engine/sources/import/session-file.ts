// Reads the lines of Claude Code's session files, and keeps no text of them.
import { z } from 'zod';
import { clientKindOf } from '#shared/audit/session-file.ts';
import { parseInput } from '#shared/base/input.ts';
import { RUNTIME_SETUP } from '#shared/requests/setup.ts';
import { textOf } from '#shared/thread/thread.ts';
import { blocksOfLine, isMessage, transcriptLineSchema } from '#shared/thread/transcript.ts';
import type { RequestEvent } from '#shared/trace/events.ts';
import { wireText } from '#shared/trace/keep.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';
import { COUNTERS } from '#shared/trace/tokens.ts';
import { Redactor } from '../../trace/redactor.ts';
import { isRpc } from './acp-logs.ts';
import type { ImportFormat, JsonObject } from './format.ts';
import { TranscriptTree, type LineNode, type TranscriptRequest } from './transcript-tree.ts';

const lineSchema = transcriptLineSchema.extend({
  agentId: wireText,
  version: wireText,
  effort: wireText,
  entrypoint: wireText,
});
type Line = z.infer<typeof lineSchema>;

const COMPACTIONS = ['compact_boundary', 'microcompact_boundary'];

/** A client that rebuilds a history writes answers that no request stands behind. */
function isMadeUp({ version }: Line, message: ApiMessage | null): boolean {
  const counts = COUNTERS.map((counter) => message?.usage?.[counter]);
  return !message || (!counts.some(Boolean) && (counts.includes(0) || !version));
}

function answerNode(line: Line, redactor: Redactor): Partial<LineNode> {
  const blocks = blocksOfLine(line);
  const text = textOf(blocks);
  const said = text
    ? {
        role: 'assistant' as const,
        fingerprint: redactor.fingerprint(text),
        characters: text.length,
      }
    : undefined;
  const message = redactor.fromModel(line.message);
  if (!message || isMadeUp(line, message)) return { kind: 'made_up', said };
  const { version, effort } = line;
  const loadsTool = blocks.some(({ name }) => name === 'ToolSearch');
  return {
    kind: 'answer',
    said,
    sign: loadsTool
      ? 'tool_loaded'
      : blocks.some(({ type }) => type === 'thinking')
        ? 'thinking'
        : undefined,
    answer: {
      message,
      session: line.sessionId ?? '',
      client: clientKindOf(line.entrypoint),
      agent: line.isSidechain ? (line.agentId ?? '') : null,
      setup: {
        ...(version && { [RUNTIME_SETUP.version]: redactor.word(version) }),
        ...(effort && { effort: redactor.word(effort) }),
      },
    },
  };
}

function contentOf(line: Line, redactor: Redactor): Partial<LineNode> {
  if (line.isCompactSummary || COMPACTIONS.includes(line.subtype ?? ''))
    return { kind: 'compaction' };
  if (line.subtype === 'api_error') return { kind: 'api_error' };
  if (!isMessage(line) || line.isMeta) return {};
  if (line.type === 'assistant') return answerNode(line, redactor);
  const blocks = blocksOfLine(line);
  if (blocks.some(({ type }) => type === 'tool_result')) return { kind: 'tool_result' };
  const isInterruption = textOf(blocks.slice(0, 1)).startsWith('[Request interrupted');
  return { kind: 'prompt', sign: isInterruption ? 'interrupted' : undefined };
}

/** Null for a line that is no part of a conversation. */
export function lineNodeOf(raw: JsonObject, redactor: Redactor): LineNode | null {
  const line = parseInput(lineSchema, raw, 'It');
  const content = contentOf(line, redactor);
  const uuid = line.uuid ?? content.answer?.message.id;
  if (!uuid) return null;
  return {
    uuid,
    parent: line.parentUuid ?? null,
    at: Date.parse(line.timestamp ?? '') || null,
    kind: 'other',
    ...content,
  };
}

function requestEventOf(
  { purpose, message, replies, follows, history, setup, after }: TranscriptRequest,
  session: string,
): RequestEvent {
  return {
    type: 'request',
    session,
    purpose,
    message,
    replies,
    transcript: { follows, history, setup, after },
  };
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
    const tree = new TranscriptTree();
    return {
      openFile() {
        // Unlike a log's, these ids mean the same in every file.
        redactor.beginFile(null);
        return {
          read(raw) {
            const node = lineNodeOf(raw, redactor);
            if (node) tree.add(node);
          },
          end() {},
        };
      },
      finish() {
        redactor.beginFile(null);
        const requests = tree.requests();
        for (const request of requests)
          append(requestEventOf(request, redactor.alias('session', request.session)), request.at);
        return requests.findLast(({ setup }) => setup[RUNTIME_SETUP.version])?.setup[
          RUNTIME_SETUP.version
        ];
      },
    };
  },
};
