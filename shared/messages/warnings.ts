// Every warning, by its code. A warning is stored as its code and its facts, and is put into
// words only when it is shown.
import { z } from 'zod';
import { formatCount, plural } from '../base/figures.ts';
import type { Pin } from '../base/pin.ts';
import { truncate } from '../base/text.ts';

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

function leftOut(why: string, facts: LeftOut): string {
  const strays = facts.strays > 0 ? [`${plural(facts.strays, 'file')} in the folder`] : [];
  return `${why}: ${[...strays, ...listed(facts)].join('; ')}.`;
}

function describeRehearsal(setup: RehearsalSetup): string {
  const list = new Intl.ListFormat('en-GB');
  const own =
    setup.loaded.length > 0 ? `, and copies of your own ${list.format(setup.loaded)}` : '';
  const sentences = [`The rehearsal had the project’s set-up${own}.`];
  if (setup.not_run.length > 0)
    sentences.push(
      `Your own ${list.format(setup.not_run)} did not run, although they shape real prompts.`,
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
    `Unpinned: the pinned pair is adapter ${pin.adapter} with Claude Code ${pin.claude_code}.`,
  several_adapters: (used: { adapter: string | null; claude_code: string | null }) =>
    `The client also used adapter ${used.adapter ?? 'unknown'}, with Claude Code ${used.claude_code ?? 'unknown'}.`,
  adapter_running:
    'Another adapter was running in the client’s folder. You stated that the client would not use it.',
  variables_set_aside: ({ names }: Named) =>
    `Set aside, so that no request gets them: ${names.join(', ')}.`,
  network_settings: ({ names }: Named) => `Taken over from settings.json: ${names.join(', ')}.`,
  managed_settings: ({ names }: Named) =>
    `Managed settings cannot be set aside, and may shape the requests: ${truncate(names.join(', '), 500)}.`,
  rehearsal_settings: describeRehearsal,
  settings_invalid:
    'Claude Code does not accept a value in the client’s _meta.claudeCode.options.settings, so none of those settings applied.',
  runtime_env: ({ names }: Named) =>
    `The watch gave Claude Code variables that the client does not set itself: ${names.join(', ')}.`,
  trial_additions: ({ names, adds_lines }: Named & { adds_lines: boolean }) => {
    const added = adds_lines ? [...names, 'the lines that its transcripts lack'] : names;
    return `The watch added what the client does not give itself: ${added.join(', ')}.`;
  },
  tools_scripted: 'Scripted tool calls really run, under the client’s own permissions.',
  replies_unused: ({ count }: Counted) =>
    `Scripted replies that were never asked for: ${formatCount(count)}.`,
  thread_unapplied: (facts: Listed) =>
    `Not applied from the thread file: ${listed(facts).join('; ')}.`,
  thread_short: (size: { tokens: number; smallest: number; largest: number }) =>
    `The thread is about ${formatCount(size.tokens)} tokens, which may be too short to cache: models need between ${formatCount(size.smallest)} and ${formatCount(size.largest)}. That looks exactly like caching off.`,
  answer_unchecked: 'The thread has no expected answer, so the answers were not checked.',
  thinking_forced:
    'The model that answered always thinks, although the session’s options turn thinking off. Ask for it by its full name, to get an output limit with room for that.',

  // Spending and plan usage.
  credits_unknown:
    'Claude Code could not say whether Usage credits are on, so only your own statement stands for that.',
  credits_overridden:
    'Claude Code reported that Usage credits were on. You stated that you had just turned them off.',
  overage_in_use:
    'The service said that overage was in use: paid Usage credits may have been billed.',
  overage_possible:
    'The service said that overage is available, although credits were stated to be off.',
  limit_reached: 'The service said that a plan limit was reached. Look at Settings > Usage.',
  window_nearly_full: ({ window, used }: { window: string; used: string }) =>
    `${window} is ${used} used before the run, which may reach the limit.`,
  sent_before_stop:
    'A request that left and was not answered in full may still count against the plan.',
  five_minute_writes:
    'Some cache writes last five minutes. A subscription normally gets one hour; five minutes can mean that overage is in use.',
  other_activity: ({ count, tokens }: Counted & { tokens: string }) =>
    `Meanwhile Claude Code made ${plural(count, 'other request')} on this machine, with ${tokens} tokens.`,
  activity_unchecked:
    'Some or all of Claude Code’s session files could not be read, so there may have been other requests on this machine.',
  meter_invalid: ({ problem }: { problem: string }) => problem,
  not_live: ({ what }: { what: string }) => `${what} spends nothing, so it caused no change.`,
  stale_reading: 'A reading may be older than its time says.',
  long_gap: ({ count, unit }: Counted & { unit: string }) =>
    `The readings are ${plural(count, unit)} apart.`,
  outside_run: 'The run does not lie between the readings.',
  account_not_paused: 'Other use of the account was not stated to be paused.',

  // What was seen of the requests.
  request_log_missing:
    'This Claude Code wrote no log of its requests, so they are judged and counted from its stream. That shows no prompt, and no title or suggestion.',
  requests_unreported: ({ count, is_certain }: Counted & { is_certain: boolean }) =>
    `${plural(count, 'request')} ${is_certain ? 'left' : 'may have been sent'} without reporting any usage.`,
  request_repeated:
    'After a 400 or 404, Claude Code can repeat the request once, without saying so.',
  agent_request_refused: ({ names }: Named) =>
    `The adapter asked for ${names.join(', ')}, which was refused.`,
  prompt_totals_differ: ({ totals }: { totals: number[] }) =>
    `The prompt totals differ between cases (${totals.map(formatCount).join(', ')} tokens), so the prompts were not identical.`,
  turns_failed: ({ count, errors }: Counted & { errors: string[] }) =>
    `${plural(count, 'prompt')} ended in an error: ${errors.map((error) => `“${error}”`).join('; ')}.`,
  requests_retried: ({ statuses }: { statuses: number[] }) =>
    `The service answered with HTTP ${statuses.join(', ')}, and Claude Code tried again.`,
  turn_totals:
    'Without raw SDK messages, the counters are each turn’s totals. They can sum several requests, give 0 for a missing counter, and are not judged.',
  counter_invalid: ({ names }: Named) =>
    `Negative, absurdly large or not a whole number, and so left unreported: ${names.join(', ')}.`,
  lines_invalid: ({ count }: Counted) =>
    `${plural(count, 'line')} could not be read as JSON-RPC, and went on unchanged.`,
  earlier_rule: ({ verdict }: { verdict: string }) =>
    `An earlier release gave this verdict, by its own rule. The requests are shown by today’s, under which it would be ${verdict}.`,

  // Files that were imported or audited.
  zeros_may_be_unreported:
    'A session file writes 0 for a counter that it never got, so a 0 here may have been unreported. A request with 0 written and 0 read is not judged.',
  compactions: ({ count }: Counted) =>
    `Not counted: ${plural(count, 'compaction')}. Claude Code writes a compaction’s own request, which reads the whole conversation, to no session file.`,
  unseen_tokens: ({ count }: Counted) =>
    `Not counted: ${plural(count, 'token')} that only Claude Code’s own totals show. That is the work of subagents, titles or compactions, or output that the log does not give for each request.`,
  unfinished_outputs: ({ count }: Counted) =>
    `The output can be too low: ${plural(count, 'answer')} had no stop reason, and so may have only the count that Claude Code got as the answer began.`,
  invalid_counters: ({ count }: Counted) =>
    `${plural(count, 'request')} had a counter that is negative, absurdly large or no whole number. Such a counter is treated as unreported.`,
  other_vendor: ({ names }: Named) =>
    `Not counted or judged, as these are not names of Claude’s models, and so are taken for no use of your plan: ${truncate(names.join(', '), 500)}.`,
  no_session_folder:
    'No folder of session files exists: none in CLAUDE_CONFIG_DIR, ~/.claude, ~/.config/claude or Claude Desktop’s data. If yours is elsewhere, name it in CLAUDE_CONFIG_DIR.',
  file_empty: (facts: LeftOut) => leftOut('Empty', facts),
  file_skipped: (facts: LeftOut | Counted) =>
    'count' in facts
      ? `Left out, as their names do not end in .jsonl: ${plural(facts.count, 'file')}.`
      : leftOut('Left out, as they hold no conversation in a known form', facts),
  file_unreadable: (facts: LeftOut) => leftOut('Left out, as they could not be read', facts),
  file_too_large: (facts: LeftOut) => leftOut('Left out, as larger than the limit', facts),
  file_irregular: (facts: LeftOut) => leftOut('Left out, as pipes, sockets or devices', facts),
  link_broken: (facts: LeftOut) => leftOut('Left out, as links that lead nowhere', facts),
  link_repeated: (facts: LeftOut) =>
    leftOut('Not followed, as links that loop or lead to what was read already', facts),
  line_too_long: (facts: LeftOut) => leftOut('Left out, as longer than the limit', facts),
  line_damaged: (facts: LeftOut | Counted) =>
    'count' in facts
      ? `Left out, as damaged, too long or of another kind: ${plural(facts.count, 'line')}. An import of the same files names them.`
      : leftOut('Left out, as damaged or of another kind', facts),
  line_cut: (facts: LeftOut) => leftOut('Left out, as cut short at the end of its file', facts),

  // What a probed agent reports.
  declaration_contradicted: ({ declared }: { declared: boolean }) =>
    declared
      ? 'It is declared to report token usage, but no turn did.'
      : 'It is declared not to report token usage, but it did.',
  running_total: 'Its figures are a running total, so the last one stands for the session.',
  scope_unknown:
    'It cannot be told whether its figures are per turn or a running total, so they are not added.',
  all_zeros:
    'A turn answered, yet gave only zeros. That does not show that the agent reports its tokens.',
  input_unsettled:
    'It is unknown whether its input figure includes the cached tokens: no total settles it.',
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
