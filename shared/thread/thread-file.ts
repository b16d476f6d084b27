// A thread as people have it: in the console's own form, as a request body, or as a session file.
import { z } from 'zod';
import { parseInput, parseJsonInput, tryJson } from '../input.ts';
import { LIMITS } from '../limits.ts';
import { scrubPatterns } from '../scrub.ts';
import { formatCount, plural } from '../text.ts';
import {
  MessageReader,
  THREAD_FILE,
  checkToolPairs,
  refuse,
  textSchema,
  withoutNulls,
} from './messages.ts';
import { readSettings } from './settings.ts';
import { contentBlocks, holds, textOf, type Thread, type ThreadMessage } from './thread.ts';
import {
  entriesOf,
  isMessage,
  latestBranch,
  messagesIn,
  transcriptLineSchema,
} from './transcript.ts';

export const expectedSchema = textSchema
  .max(200)
  .refine(
    (text) => scrubPatterns(text) === text,
    'looks like an identifier, and those are removed from answers',
  );

/** What Claude Code writes in the user's name when a command runs or a turn is interrupted. */
const NOT_ASKED = /^\s*(?:<(?:local-)?command-|<bash-|\[Request interrupted)/;

const listSchema = z.custom<unknown[]>(Array.isArray, {
  error: ({ input }) => (input === undefined ? 'is missing' : 'must be a list'),
});

function ownForm(file: Record<string, unknown>, reader: MessageReader): Thread {
  const {
    history: listed,
    prompt,
    expected,
    ...rest
  } = parseInput(
    z.looseObject({ history: listSchema, expected: expectedSchema.optional() }),
    file,
    THREAD_FILE,
  );
  const history = reader.messages(listed, 'history');
  const wrong = history.findIndex(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user'));
  if (history.length === 0) refuse('history', 'needs at least one user message and its answer');
  if (wrong >= 0) refuse(`history[${wrong}].role`, 'roles must alternate, starting with "user"');
  if (history.length % 2) refuse('history', 'must end with an assistant message');
  if (rest.system === undefined && rest.options === undefined) refuse('system', 'is missing');
  return {
    ...readSettings(rest, reader),
    history,
    prompt: reader.content(prompt, 'prompt'),
    expected: expected ?? null,
  };
}

/** The last question is the prompt. A short answer right after it is the expected one. */
function splitAtQuestion(
  messages: ThreadMessage[],
  reader: MessageReader,
  mayAsk: (index: number) => boolean = () => true,
): Pick<Thread, 'history' | 'prompt' | 'expected'> {
  const at = messages.findLastIndex(
    (message, index) =>
      message.role === 'user' &&
      !holds(message, 'tool_result') &&
      !NOT_ASKED.test(textOf(message.content)) &&
      mayAsk(index),
  );
  const [question, answer] = messages.slice(at);
  if (at < 0 || !question) refuse('messages', 'none is a question of the user’s');
  const isAnswered = answer?.role === 'assistant' && !holds(answer, 'tool_use');
  const { data: expected = null } = expectedSchema.safeParse(
    isAnswered && textOf(answer.content).trim(),
  );
  const later = messages.length - at - (expected === null ? 1 : 2);
  if (later > 0) reader.unapplied.add(`${plural(later, 'message')} after the last question`);
  return { history: messages.slice(0, at), prompt: question.content, expected };
}

function requestBody(file: Record<string, unknown>, reader: MessageReader): Thread {
  const { messages, expected, ...rest } = parseInput(
    z.looseObject({ messages: listSchema, expected: expectedSchema.optional() }),
    file,
    THREAD_FILE,
  );
  const split = splitAtQuestion(reader.messages(messages, 'messages'), reader);
  return { ...readSettings(rest, reader), ...split, expected: expected ?? split.expected };
}

function sessionFile(text: string, reader: MessageReader): Thread {
  const texts = text.split('\n');
  if (texts.length > LIMITS.threadLines)
    refuse('lines', `there are over ${formatCount(LIMITS.threadLines)}, which is the limit`);
  const lines = texts.flatMap((line, index) => {
    if (!line.trim()) return [];
    if (index < texts.length - 1 || tryJson(z.unknown(), line) !== null)
      return parseJsonInput(transcriptLineSchema, line, `${THREAD_FILE}: line ${index + 1}`);
    reader.unapplied.add('its last line, which is cut off');
    return [];
  });
  const branch = latestBranch(lines);
  const entries = entriesOf(branch);
  const said = messagesIn(entries);
  const elsewhere = lines.filter(isMessage).length - branch.filter(isMessage).length;
  if (elsewhere > 0)
    reader.unapplied.add(
      `${plural(elsewhere, 'line')} of subagents, other branches or a compacted past`,
    );
  if (entries.length > said.length)
    reader.unapplied.add(
      `${plural(entries.length - said.length, 'attachment line')} that Claude Code added`,
    );

  const messages = said.map(({ role, content }, index) => ({
    role,
    content: reader.content(content, `message ${index + 1}`),
  }));
  const { model } = said.findLast(({ role }) => role === 'assistant') ?? {};
  return {
    ...readSettings({ model }, reader),
    ...splitAtQuestion(messages, reader, (index) => !said[index]?.isMeta),
  };
}

function threadIn(text: string, reader: MessageReader): Thread {
  const [firstLine = ''] = text.trimStart().split('\n', 1);
  if (tryJson(z.object({ type: z.string() }), firstLine)) return sessionFile(text, reader);
  const file = withoutNulls(
    parseJsonInput(
      z.looseObject({}, 'must be one JSON object, or a session file'),
      text,
      THREAD_FILE,
    ),
  );
  return 'messages' in file ? requestBody(file, reader) : ownForm(file, reader);
}

export function parseThread(text: string): Thread {
  const reader = new MessageReader();
  const thread = threadIn(text, reader);
  checkToolPairs(thread.history);
  if (/^\s*\//.test(textOf(thread.prompt)))
    refuse('prompt', 'must not start with "/", which Claude Code takes for a command');
  const isSendable = contentBlocks(thread.prompt).every(
    ({ type, source }) => type === 'text' || (type === 'image' && 'data' in Object(source)),
  );
  if (!isSendable) refuse('prompt', 'can hold only text, and images in base64');
  if (JSON.stringify(thread).length > LIMITS.threadCharacters)
    refuse(
      'its conversation',
      `is past the limit of ${formatCount(LIMITS.threadCharacters)} characters`,
    );
  return reader.unapplied.size > 0 ? { ...thread, unapplied: [...reader.unapplied] } : thread;
}

/** With the answer that the operator expects, where they name one. */
export function expecting(thread: Thread, expected: string | undefined): Thread {
  if (expected === undefined) return thread;
  return {
    ...thread,
    expected: parseInput(expectedSchema, expected.trim(), 'The expected answer'),
  };
}
