// Every warning, by its code. A warning is stored as its code and its facts, and is put into
// words only when it is shown.
import { z } from 'zod';
import { formatCount, plural } from '../base/figures.ts';
import type { Pin } from '../base/pin.ts';
import { truncate } from '../base/text.ts';
import { fixFor, type Front } from './advice.ts';
import { REASONS, type ReasonCode } from './reasons.ts';

/** A warning in words, as a report has it. */
export const noticeSchema = z.object({ code: z.string(), message: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

interface Counted {
  count: number;
}

interface Named {
  names: string[];
}

/** The first few of what was left out, and how many there were besides. */
interface Listed extends Named {
  more: number;
}

/** `strays` only happened to lie in a folder, so their names are not kept. */
interface LeftOut extends Listed {
  strays: number;
}

export interface RehearsalSetup {
  loaded: string[];
  /** The kinds of program that the user has, and that did not run. */
  not_run: string[];
  all_hooks_off: boolean;
  copied_paths: number;
}

function listed({ names, more }: Listed): string[] {
  return more > 0 ? [...names, `and ${formatCount(more)} more`] : names;
}

function leftOut(what: string, facts: LeftOut, advice?: string): string {
  const strays = facts.strays > 0 ? [`${plural(facts.strays, 'file')} in the folder`] : [];
  const sentence = `${what}: ${[...strays, ...listed(facts)].join('; ')}.`;
  return advice ? `${sentence} ${advice}` : sentence;
}

function describeRehearsal(setup: RehearsalSetup): string {
  const list = new Intl.ListFormat('en-GB');
  const own = setup.loaded.length > 0 ? `, and copies of your ${list.format(setup.loaded)}` : '';
  const sentences = [`The rehearsal loaded the project’s Claude Code configuration${own}.`];
  if (setup.not_run.length > 0)
    sentences.push(
      `Your ${list.format(setup.not_run)} did not run, although they affect real prompts.`,
    );
  if (setup.all_hooks_off)
    sentences.push('The client ran in your home folder, so all other hooks were turned off too.');
  if (setup.copied_paths > 0)
    sentences.push(
      `You copied ${plural(setup.copied_paths, 'path')} into the rehearsal’s home folder.`,
    );
  return sentences.join(' ');
}

/** A sentence, or the way to make one from the warning's facts. */
const WARNINGS = {
  // The set-up of a run.
  unpinned: ({ pin }: { pin: Pin }) =>
    `This run is marked “unpinned” because it did not use the versions that ACP Qualify targets: adapter ${pin.adapter} with Claude Code ${pin.claude_code}.`,
  several_adapters: (used: { adapter: string | null; claude_code: string | null }) =>
    `The client also used adapter ${used.adapter ?? 'unknown'}, with Claude Code ${used.claude_code ?? 'unknown'}.`,
  adapter_running:
    'Another adapter was running in the client’s folder. You said that the client would not use it.',
  variables_set_aside: ({ names }: Named) =>
    `ACP Qualify kept these variables and settings away from Claude Code: ${names.join(', ')}.`,
  network_settings: ({ names }: Named) =>
    `These settings were copied from your settings.json: ${names.join(', ')}.`,
  managed_settings: ({ names }: Named) =>
    `These managed settings cannot be turned off, and may affect the requests: ${truncate(names.join(', '), 500)}.`,
  rehearsal_settings: describeRehearsal,
  settings_invalid:
    'Claude Code rejected a value in the client’s _meta.claudeCode.options.settings, and so ignored all of those settings. Correct the value.',
  runtime_env: ({ names }: Named) =>
    `This watch set variables that the client does not set itself: ${names.join(', ')}. Set them in the client to get the same result.`,
  trial_additions: ({ names, adds_lines }: Named & { adds_lines: boolean }) => {
    const added = adds_lines
      ? [...names, 'the lines that are missing from its transcripts']
      : names;
    return `This watch added what the client does not send itself: ${added.join(', ')}. Add the same to the client to get the same result.`;
  },
  tools_scripted:
    'Any tool calls of the simulated model run for real, with the client’s own permissions.',
  replies_unused: ({ count }: Counted) =>
    `The client ended with ${formatCount(count)} of the scripted replies unused. Check that the replies file matches the client’s prompts.`,
  thread_unapplied: (facts: Listed) =>
    `These parts of the thread file were not used: ${listed(facts).join('; ')}.`,
  thread_short: (size: { tokens: number; smallest: number; largest: number }) =>
    `The thread is about ${formatCount(size.tokens)} tokens, which may be too short to cache: the minimum is between ${formatCount(size.smallest)} and ${formatCount(size.largest)}, depending on the model. Use a longer thread, or the result may look as if caching were off.`,
  answer_unchecked: 'The thread has no expected answer, so the answers were not checked.',
  thinking_forced:
    'The model that answered always thinks, although the session’s options turn thinking off. Choose the model by its full name, so that the output limit leaves room for thinking.',

  // Spending and plan usage.
  credits_unknown:
    'Claude Code could not confirm whether Usage credits are on or off. Check Settings > Usage on claude.ai.',
  credits_overridden:
    'Claude Code reported that Usage credits were on, and you said that you had just turned them off. Check in Settings > Usage on claude.ai that none were billed.',
  overage_in_use:
    'The API reported that overage was in use, so paid Usage credits may have been billed. Check Settings > Usage on claude.ai.',
  overage_possible:
    'The API reported that overage is available, although you said that Usage credits are off. Check Settings > Usage on claude.ai.',
  limit_reached:
    'The API reported that you reached a limit of your plan. Check Settings > Usage on claude.ai.',
  window_nearly_full: ({ window, used }: { window: string; used: string }) =>
    `${window} is ${used} used before the run, so the run may reach the limit. Consider waiting for the reset.`,
  sent_before_stop:
    'A request was sent but not fully answered. It may still count against your plan.',
  five_minute_writes:
    'Some cache entries were written for five minutes, but a subscription normally gets one hour. This can mean that overage is in use, so check Settings > Usage on claude.ai.',
  other_activity: ({ count, tokens }: Counted & { tokens: string }) =>
    `During this time, Claude Code made ${plural(count, 'other request')} on this machine, with ${tokens} tokens.`,
  activity_unchecked:
    'Some or all of Claude Code’s session files could not be read, so there may have been other requests on this machine.',
  meter_invalid: ({ problem }: { problem: string }) => problem,
  not_live: ({ what }: { what: string }) =>
    `${what} spends nothing, so it did not cause any change in plan usage.`,
  stale_reading: 'One of these readings may be out of date.',
  long_gap: ({ count, unit }: Counted & { unit: string }) =>
    `The readings are ${plural(count, unit)} apart.`,
  outside_run: 'The run did not happen between the two readings.',
  account_not_paused: 'You did not confirm that other use of the account was paused.',

  // What was seen of the requests.
  request_log_missing:
    'This version of Claude Code wrote no request log, so its requests were counted and checked from its message stream. The stream does not show prompts, or background requests such as titles and suggestions.',
  requests_unreported: ({ count, is_certain }: Counted & { is_certain: boolean }) =>
    `${plural(count, 'request')} ${is_certain ? 'went out' : 'may have gone out'}, but reported no token usage.`,
  request_repeated:
    'After an HTTP 400 or 404, Claude Code can retry the request once without reporting the retry.',
  agent_request_refused: ({ names }: Named) =>
    `The adapter called ${names.join(', ')}, which ACP Qualify refused.`,
  prompt_totals_differ: ({ totals }: { totals: number[] }) =>
    `The cases’ prompts differ in size (${totals.map(formatCount).join(', ')} tokens), so they were not identical.`,
  turns_failed: ({ count, errors }: Counted & { errors: string[] }) =>
    `${plural(count, 'prompt')} ended in an error: ${errors.map((error) => `“${error}”`).join('; ')}. Fix the error and run the client again, as the result may be incomplete.`,
  requests_retried: ({ statuses }: { statuses: number[] }) =>
    `The API answered with HTTP ${statuses.join(', ')}, and Claude Code retried.`,
  turn_totals:
    'Only each turn’s token totals were reported. A total can cover several requests and shows 0 for a missing count, so it cannot be checked for a cache hit. Set _meta.claudeCode.emitRawSDKMessages to true in the session to get each request’s counts.',
  counter_invalid: ({ names }: Named) =>
    `These token counts were negative, impossibly large or not whole numbers, and are shown as unreported: ${names.join(', ')}.`,
  lines_invalid: ({ count }: Counted) =>
    `${plural(count, 'line')} could not be read as JSON-RPC, and went through unchanged. Make the client and any wrapper log to standard error only.`,
  earlier_rule: ({ verdict }: { verdict: string }) =>
    `An earlier version of ACP Qualify gave this verdict. The requests are shown under the current rules, by which the verdict would be “${verdict}”. Run it again to get a current verdict.`,

  // Files that were imported or audited.
  zeros_may_be_unreported:
    'Claude Code writes 0 to a session file for a token count that it never received, so a 0 here may mean unreported. A request with 0 written and 0 read is not checked for a cache hit.',
  compactions: ({ count }: Counted) =>
    `The totals leave out ${plural(count, 'compaction')}. A compaction’s request reads the whole conversation, but Claude Code does not record it in the session file.`,
  unseen_tokens: ({ count }: Counted) =>
    `The totals leave out ${plural(count, 'token')} that only Claude Code’s own totals show. They come from subagents, titles or compactions, or from output that the log does not give for each request.`,
  unfinished_outputs: ({ count }: Counted) =>
    `The output total may be too low: ${plural(count, 'answer')} had no stop reason, so the file may hold only the count from the start of the answer.`,
  invalid_counters: ({ count }: Counted) =>
    `${plural(count, 'request')} had a token count that is negative, impossibly large or not a whole number. Such a count is treated as unreported.`,
  other_vendor: ({ names }: Named) =>
    `These do not look like Claude models, so their requests are not checked or counted as use of your plan: ${truncate(names.join(', '), 500)}.`,
  no_session_folder:
    'No session files were found in CLAUDE_CONFIG_DIR, ~/.claude, ~/.config/claude or Claude Desktop’s data folder. If yours are elsewhere, set CLAUDE_CONFIG_DIR to that folder.',
  file_empty: (facts: LeftOut) => leftOut('Skipped empty files', facts),
  file_skipped: (facts: LeftOut | Counted) =>
    'count' in facts
      ? `Skipped ${plural(facts.count, 'file')} without the extension .jsonl.`
      : leftOut('Skipped files that hold no conversation in a known format', facts),
  file_unreadable: (facts: LeftOut) =>
    leftOut('Skipped files that could not be read', facts, 'Check their permissions.'),
  file_too_large: (facts: LeftOut) =>
    leftOut('Skipped files over the size limit', facts, 'Split them to include them.'),
  file_irregular: (facts: LeftOut) => leftOut('Skipped pipes, sockets or devices', facts),
  link_broken: (facts: LeftOut) => leftOut('Skipped broken links', facts, 'Repair or remove them.'),
  link_repeated: (facts: LeftOut) =>
    leftOut('Skipped links that loop or lead to files already read', facts),
  line_too_long: (facts: LeftOut) => leftOut('Skipped lines over the length limit', facts),
  line_damaged: (facts: LeftOut | Counted) =>
    'count' in facts
      ? `Skipped ${plural(facts.count, 'line')} as damaged, too long or in another format. Import the same files to see which.`
      : leftOut('Skipped lines that are damaged or in another format', facts),
  line_cut: (facts: LeftOut) =>
    leftOut('Skipped lines that are cut off at the end of a file', facts),

  // What a probed agent reports.
  declaration_contradicted: ({ declared }: { declared: boolean }) =>
    declared
      ? 'The agent is declared to report token usage, but reported none in any turn. Correct the declaration.'
      : 'The agent is declared not to report token usage, but it did. Correct the declaration.',
  running_total: 'The agent reports a running total, so its last figures cover the whole session.',
  scope_unknown:
    'The agent’s figures could be per turn or a running total, so they are not added up.',
  all_zeros:
    'The agent answered a prompt but reported only zeros, which does not show that it reports token usage.',
  input_unsettled:
    'The agent’s input count may or may not include cached tokens, and it reports no total that would settle this.',
} satisfies Record<string, string | ((facts: never) => string)>;

type Table = typeof WARNINGS;
type FactsOf<Entry> = Entry extends (facts: infer Facts) => string ? Facts : unknown;

export type Warning = { [Code in keyof Table]: { code: Code } & FactsOf<Table[Code]> }[keyof Table];

/** Formats 1 to 3 stored a warning's sentence, which cannot be turned back into its facts. */
export type StoredWarning = Warning | Notice;

export const storedWarningSchema = z.custom<StoredWarning>(
  (value) => typeof (value as Partial<Notice> | null)?.code === 'string',
);

export function describeWarning(warning: StoredWarning): string {
  if ('message' in warning) return warning.message;
  const entry = WARNINGS[warning.code] as string | ((facts: Warning) => string);
  return typeof entry === 'string' ? entry : entry(warning);
}

/** These only describe a result or its limits. The reader has nothing to do about them. */
const NOTES = new Set<string>([
  'unpinned',
  'several_adapters',
  'adapter_running',
  'variables_set_aside',
  'network_settings',
  'managed_settings',
  'rehearsal_settings',
  'tools_scripted',
  'thread_unapplied',
  'answer_unchecked',
  'sent_before_stop',
  'other_activity',
  'activity_unchecked',
  'meter_invalid',
  'request_log_missing',
  'requests_unreported',
  'request_repeated',
  'agent_request_refused',
  'prompt_totals_differ',
  'requests_retried',
  'counter_invalid',
  'zeros_may_be_unreported',
  'compactions',
  'unseen_tokens',
  'unfinished_outputs',
  'invalid_counters',
  'other_vendor',
  'file_empty',
  'file_skipped',
  'file_irregular',
  'link_repeated',
  'line_too_long',
  'line_damaged',
  'line_cut',
  'running_total',
  'scope_unknown',
  'all_zeros',
  'input_unsettled',
] satisfies Warning['code'][]);

/** A document shows a note among its folded details, and not as a warning. */
export function isNote({ code }: Notice): boolean {
  return NOTES.has(code);
}

/** A stop that did not decide the verdict is listed as a warning, which then needs the stop's fix. */
export function withAdvice({ code, message }: Notice, front: Front): string {
  if (Object.hasOwn(WARNINGS, code) || !Object.hasOwn(REASONS, code)) return message;
  return `${message} ${fixFor(REASONS[code as ReasonCode].fix, front)}`;
}

/** A list of warnings can be written as `applies && warning`. */
export type PossibleWarning = StoredWarning | false | null;

export function thatApply(warnings: PossibleWarning[]): StoredWarning[] {
  return warnings.filter((warning) => warning !== false && warning !== null);
}

export function toNotices(warnings: PossibleWarning[]): Notice[] {
  return thatApply(warnings).map((warning) => ({
    code: warning.code,
    message: describeWarning(warning),
  }));
}

const GAPS = new Set<string>([
  'sent_before_stop',
  'unseen_tokens',
  'compactions',
  'unfinished_outputs',
  'requests_unreported',
  'line_too_long',
  'line_damaged',
  'line_cut',
] satisfies Warning['code'][]);

/** Whether it says that tokens were used which no total includes. */
export function leavesOutTokens({ code }: Notice): boolean {
  return GAPS.has(code);
}
