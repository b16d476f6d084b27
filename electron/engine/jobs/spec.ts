// Turns a scenario into the spec that is stored, and a stored spec back into a scenario.
import { withoutSecrets } from '#shared/agents/secrets.ts';
import { InputError } from '#shared/base/input.ts';
import { truncate } from '#shared/base/text.ts';
import { MARKER } from '#shared/base/scrub.ts';
import type { WatchRequest } from '#shared/run/watch-options.ts';
import { isPlainSwitch } from '#shared/spending/payer-variables.ts';
import type {
  Gap,
  KeptFile,
  KeptText,
  ProcedureSpec,
  Spec,
  WatchSpec,
} from '#shared/trials/spec.ts';
import { digest } from '../base/digest.ts';
import { readReplies, readThread } from '../base/files.ts';
import type { Context } from '../context/context.ts';
import { findAdapter } from '../runtime/adapter.ts';
import type { RunInput } from '../sources/procedure/input.ts';
import type { ClientCommand } from '../sources/watch/client.ts';
import { placesToCopy } from '../sources/watch/home/copy.ts';
import type { WatchInput } from '../sources/watch/watch.ts';

/** What a run does: the three cases, or a watched client. The paths of its files are absolute. */
export type Scenario = ProcedureScenario | WatchScenario;
export type ProcedureScenario = RunInput & { kind: 'procedure'; threadFile?: string };
export type WatchScenario = WatchInput & { kind: 'watch'; repliesFile?: string };

function withHome(text: string, home: string): string {
  return text.replaceAll('~', () => home);
}

function keepText(
  { home, scrubber }: Context,
  original: string,
  text = scrubber.scrub(original),
): KeptText {
  const had_home = original.includes(home);
  const is_whole = original === (had_home ? withHome(text, home) : text);
  return { text, had_home, is_whole, check: is_whole ? undefined : digest(original).slice(0, 2) };
}

function keepOptional(context: Context, text: string | undefined): KeptText | undefined {
  return text === undefined ? undefined : keepText(context, text);
}

function splitVariable(assignment: string): [name: string, value: string] {
  const [name = '', ...value] = assignment.split('=');
  return [name.trim(), value.join('=')];
}

/** Any value but that of one of Claude Code's own switches could be a secret. */
function keepVariable(context: Context, [name, value = '']: [string, string?]): KeptText {
  const assignment = `${name}=${value}`;
  const kept = value === '' || isPlainSwitch(name, value) ? assignment : `${name}=[token]`;
  return keepText(context, assignment, context.scrubber.scrub(kept));
}

function keepFile(
  context: Context,
  path: string | undefined,
  content: unknown,
): KeptFile | undefined {
  if (path === undefined || content === undefined) return undefined;
  return { path: keepText(context, path), digest: digest(content) };
}

function keepClient(context: Context, client: ClientCommand): WatchSpec['client'] {
  const { command, args, cwd, env = {} } = client;
  const hidden = withoutSecrets({ name: '', command, args }, context.scrubber.scrub);
  return {
    env: Object.entries(env).map((variable) => keepVariable(context, variable)),
    words: [
      keepText(context, command, hidden.command),
      ...args.map((arg, index) => keepText(context, arg, hidden.args[index])),
    ],
    folder: keepText(context, cwd),
  };
}

function rehearsalOptions(request: WatchRequest): WatchSpec['options'] {
  const { min_reuse, timeout_seconds, own_programs, stress, beside_running_adapter } = request;
  // The limit of a live watch was agreed for that one run, and would only cut a rehearsal short.
  const max_requests = request.mode === 'live' ? undefined : request.max_requests;
  return { min_reuse, timeout_seconds, max_requests, own_programs, stress, beside_running_adapter };
}

/** Without what the user agreed to for one live run. */
export function asRehearsal(scenario: WatchScenario): WatchScenario {
  const { runtime_env } = scenario.request;
  const options = rehearsalOptions(scenario.request);
  return { ...scenario, request: { ...options, mode: 'rehearsal', runtime_env } };
}

export function watchSpecOf(context: Context, scenario: WatchScenario): WatchSpec {
  const { client, request, copies = [] } = scenario;
  const adapter = scenario.adapter && findAdapter(context, scenario.adapter)?.path;
  const variables = (request.runtime_env ?? []).map(splitVariable);
  return {
    kind: 'watch',
    client: client && keepClient(context, client),
    options: rehearsalOptions(request),
    runtime_env: variables.map((variable) => keepVariable(context, variable)),
    copies: copies.map((place) => keepText(context, place)),
    replies: keepFile(context, scenario.repliesFile, scenario.replies),
    adapter: keepOptional(context, adapter ?? scenario.adapter),
  };
}

function procedureSpecOf(context: Context, scenario: ProcedureScenario): ProcedureSpec {
  const { min_reuse, timeout_seconds, repeat, grow, continuation, rebuild_context, model, expect } =
    scenario.request;
  return {
    kind: 'procedure',
    options: { min_reuse, timeout_seconds, repeat, grow, continuation, rebuild_context },
    model: keepOptional(context, model),
    expect: keepOptional(context, expect),
    thread: keepFile(context, scenario.threadFile, scenario.thread),
  };
}

export function specOf(context: Context, scenario: Scenario): Spec {
  if (scenario.kind === 'watch') return watchSpecOf(context, scenario);
  return procedureSpecOf(context, scenario);
}

/** Every text of the spec, under the name by which the user is asked for it. */
function labelledTexts(spec: Spec): [label: string, kept: KeptText | undefined][] {
  if (spec.kind === 'procedure') {
    return [
      ['Model', spec.model],
      ['Expected answer', spec.expect],
      ['Thread file', spec.thread?.path],
    ];
  }
  const numbered = (label: string, texts: KeptText[] = []): [string, KeptText][] =>
    texts.map((kept, index) => [`${label} ${index + 1}`, kept]);
  const words = spec.client?.words ?? [];
  // A secret that fills a whole word is only known by the flag before it.
  const wordLabel = (index: number): string => {
    const before = words[index - 1]?.text;
    const label = `Word ${index + 1} of the command`;
    return before?.startsWith('-') ? `${label} (after ${truncate(before, 40)})` : label;
  };
  return [
    ...numbered('The command’s variable', spec.client?.env),
    ...words.map((kept, index): [string, KeptText] => [wordLabel(index), kept]),
    ['Working folder', spec.client?.folder],
    ...numbered('Claude Code’s variable', spec.runtime_env),
    ...numbered('Path to copy', spec.copies),
    ['Replies file', spec.replies?.path],
    ['Adapter', spec.adapter],
  ];
}

function whatIsLeft({ text, had_home }: KeptText, home: string): string {
  return had_home ? withHome(text, home) : text;
}

/** What the user has to put back before the spec can run. */
export function gapsIn(spec: Spec, home: string): Gap[] {
  const gaps: Gap[] = [];
  for (const [label, kept] of labelledTexts(spec))
    if (kept && !kept.is_whole) gaps.push({ label, text: whatIsLeft(kept, home) });
  return gaps;
}

type Restore = (kept: KeptText) => string;

/** A gap that is given back with its markers still in it would run a broken command. */
function restorer(spec: Spec, home: string, filled: Gap[]): Restore {
  const labels = new Map(labelledTexts(spec).map(([label, kept]) => [kept, label]));
  return (kept) => {
    const left = whatIsLeft(kept, home);
    if (kept.is_whole) return left;
    const label = labels.get(kept);
    const text = filled.find((gap) => gap.label === label)?.text;
    if (text === undefined || (text === left && MARKER.test(text)))
      throw new InputError(`${label} was not stored in full: ${left}. Fill in the missing part.`);
    return text;
  };
}

async function reread<T>(
  path: string,
  kept: KeptFile,
  read: (path: string) => Promise<T>,
): Promise<T> {
  const content = await read(path);
  if (digest(content) !== kept.digest)
    throw new InputError(
      `${path} has changed since this result was made. Start a new run with it.`,
    );
  return content;
}

function restoreClient(client: WatchSpec['client'], restore: Restore): ClientCommand | undefined {
  if (!client) return undefined;
  const [command = '', ...args] = client.words.map(restore);
  const env = Object.fromEntries(client.env.map(restore).map(splitVariable));
  return { command, args, env, cwd: restore(client.folder), output: 'progress' };
}

async function restoreWatch(spec: WatchSpec, restore: Restore, home: string): Promise<Scenario> {
  const runtime_env = spec.runtime_env.map(restore);
  const scenario: WatchScenario = {
    kind: 'watch',
    client: restoreClient(spec.client, restore),
    request: { ...spec.options, mode: 'rehearsal', runtime_env },
    copies: placesToCopy(spec.copies.map(restore), home, home),
    adapter: spec.adapter && restore(spec.adapter),
  };
  if (!spec.replies) return scenario;
  const repliesFile = restore(spec.replies.path);
  return {
    ...scenario,
    repliesFile,
    replies: await reread(repliesFile, spec.replies, readReplies),
  };
}

async function restoreProcedure(spec: ProcedureSpec, restore: Restore): Promise<Scenario> {
  const model = spec.model && restore(spec.model);
  const expect = spec.expect && restore(spec.expect);
  const scenario: ProcedureScenario = {
    kind: 'procedure',
    request: { ...spec.options, mode: 'rehearsal', model, expect },
  };
  if (!spec.thread) return scenario;
  const threadFile = restore(spec.thread.path);
  return { ...scenario, threadFile, thread: await reread(threadFile, spec.thread, readThread) };
}

/** Always a rehearsal. Any program can write to the store, so the user must still confirm its command. */
export function scenarioFrom(spec: Spec, home: string, filled: Gap[] = []): Promise<Scenario> {
  const restore = restorer(spec, home, filled);
  if (spec.kind === 'watch') return restoreWatch(spec, restore, home);
  return restoreProcedure(spec, restore);
}
