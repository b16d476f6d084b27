// A thread as people have it: in the console's own form, as a request body, or as a session file.
import { z } from 'zod';
import { formatCount, plural } from '../base/figures.ts';
import { parseInput, parseJsonInput, tryJson } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { scrubPatterns } from '../base/scrub.ts';
import {
  MessageReader,
  THREAD_FILE,
  checkToolPairs,
  refuse,
  simplified,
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

const expectedSchema = textSchema
  .max(200)
  .refine(
    (text) => scrubPatterns(text) === text,
    'looks like an identifier, and ACP Qualify removes identifiers from answers',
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

function isQuestion(message: ThreadMessage | undefined): boolean {
  return message?.role === 'user' && !holds(message, 'tool_result');
}

/** The prompt is the question at `at`, with any that come right before it, as the service joins them. */
function splitAt(
  messages: ThreadMessage[],
  at: number,
  reader: MessageReader,
): Pick<Thread, 'history' | 'prompt'> {
  const start = messages.findLastIndex((message, index) => index < at && !isQuestion(message)) + 1;
  const history = messages.slice(0, start);
  if (history.at(-1)?.role === 'user') {
    // Claude Code would put in this answer itself, and not keep it for the next query.
    history.push({ role: 'assistant', content: 'No response requested.' });
    reader.unapplied.add(
      'a question right after a tool result (an empty answer is inserted before it)',
    );
  }
  const asked = messages.slice(start, at + 1).flatMap(({ content }) => contentBlocks(content));
  return { history, prompt: simplified(asked) };
}

function noteLater(count: number, reader: MessageReader): void {
  if (count > 0) reader.unapplied.add(`${plural(count, 'message')} after the last question`);
}

function requestBody(file: Record<string, unknown>, reader: MessageReader): Thread {
  const {
    messages: listed,
    expected = null,
    ...rest
  } = parseInput(
    z.looseObject({ messages: listSchema, expected: expectedSchema.optional() }),
    file,
    THREAD_FILE,
  );
  const messages = reader.messages(listed, 'messages');
  const at = messages.findLastIndex(({ role }) => role === 'user');
  if (!isQuestion(messages[at]))
    refuse(
      'messages',
      'must end with a user message that holds no tool result, because ACP can send nothing else as a prompt',
    );
  noteLater(messages.length - at - 1, reader);
  return { ...readSettings(rest, reader), ...splitAt(messages, at, reader), expected };
}

function sessionFile(text: string, reader: MessageReader): Thread {
  const texts = text.split('\n');
  if (texts.length > LIMITS.threadLines)
    refuse('lines', `there are more than the limit of ${formatCount(LIMITS.threadLines)}`);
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
      `${plural(elsewhere, 'line')} from subagents, other branches or before a compaction`,
    );
  if (entries.length > said.length)
    reader.unapplied.add(
      `${plural(entries.length - said.length, 'attachment line')} that Claude Code added`,
    );

  const messages = said.map(({ role, content }, index) => ({
    role,
    content: reader.content(content, `message ${index + 1}`),
  }));
  if (branch[0]?.parentUuid)
    reader.unapplied.add('the conversation’s start, which is in another file');
  const at = messages.findLastIndex(
    (message, index) =>
      isQuestion(message) && !said[index]?.isMeta && !NOT_ASKED.test(textOf(message.content)),
  );
  if (at < 0) refuse('messages', 'none of them is a question from the user');
  const answer = messages[at + 1];
  const isAnswered = answer?.role === 'assistant' && !holds(answer, 'tool_use');
  const { data: expected = null } = expectedSchema.safeParse(
    isAnswered && textOf(answer.content).trim(),
  );
  noteLater(messages.length - at - (expected === null ? 1 : 2), reader);
  const { model } = said.findLast(({ role }) => role === 'assistant') ?? {};
  return { ...readSettings({ model }, reader), ...splitAt(messages, at, reader), expected };
}

function threadIn(text: string, reader: MessageReader): Thread {
  const [firstLine = ''] = text.trimStart().split('\n', 1);
  const first = tryJson(z.looseObject({ type: z.string() }), firstLine);
  if (first && !('messages' in first || 'history' in first)) return sessionFile(text, reader);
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
    refuse('prompt', 'must not start with "/", because Claude Code would treat it as a command');
  const isSendable = contentBlocks(thread.prompt).every(
    ({ type, source }) => type === 'text' || (type === 'image' && 'data' in Object(source)),
  );
  if (!isSendable) refuse('prompt', 'can hold only text, and images in base64');
  if (JSON.stringify(thread).length > LIMITS.threadCharacters)
    refuse(
      'its conversation',
      `exceeds the limit of ${formatCount(LIMITS.threadCharacters)} characters`,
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
