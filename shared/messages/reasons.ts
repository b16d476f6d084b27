import { naming, type Fix } from './advice.ts';
import { adapterCommand, installCommand, type AdapterLocation } from '../base/commands.ts';
import { PINNED, type Pin } from '../base/pin.ts';

type Command = (adapter?: AdapterLocation) => string | undefined;
const INSTALL: Command = (adapter) => installCommand(adapter);
const LOGIN: Command = (adapter) => adapterCommand(adapter, '--cli auth login --claudeai');

type Summary = string | ((pin: Pin) => string);

function inAnotherFolder(otherwise: string): Fix {
  return {
    terminal: `${otherwise}, or choose another folder (--data-dir).`,
    window: `${otherwise}.`,
  };
}

export const VERDICTS = [
  'passed',
  'failed',
  'inconclusive',
  'blocked',
  'cancelled',
  'interrupted',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface ReasonEntry {
  verdict: Exclude<Verdict, 'passed'>;
  summary: Summary;
  fix: Fix;
  command?: Command;
}

function reasonsOf(
  verdict: ReasonEntry['verdict'],
): (summary: Summary, fix: Fix, command?: Command) => ReasonEntry {
  return (summary, fix, command) => ({ verdict, summary, fix, command });
}

const blocked = reasonsOf('blocked');
const failed = reasonsOf('failed');
const inconclusive = reasonsOf('inconclusive');

const LOOK_AT_LOG = 'Read the protocol log, then try a rehearsal with the same adapter.';
const SEE_FINDINGS = 'The findings give its cause and a remedy.';
const PIN_OR_CANDIDATE = {
  terminal: `Qualify it as a candidate (--candidate), or use the pinned version (--release ${PINNED.adapter}).`,
  window: 'Qualify it as a candidate, or install the pinned version.',
};

/** Every way in which work ends without passing. Codes are part of the public interface. */
export const REASONS = {
  node_unsupported: blocked(
    `The adapter needs Node.js ${PINNED.node} or later.`,
    'Put a newer Node.js first on your PATH.',
    () => 'nvm install 24',
  ),
  tool_not_offered: blocked(
    'A scripted reply calls a tool that Claude Code did not offer.',
    'Correct its name in the replies file.',
  ),
  adapter_missing: blocked(
    'claude-agent-acp could not be started.',
    {
      terminal:
        'Install it, point to it with --adapter, or let the console install one with --release latest.',
      window: 'Install it, or point to it with “Choose adapter…”.',
    },
    INSTALL,
  ),
  npm_failed: blocked(
    'npm could not get the release.',
    'Check the version, and that npm reaches your registry.',
  ),
  agent_missing: blocked('The agent could not be started.', 'Check its command.'),
  adapter_unpinned: blocked(
    (pin) => `The adapter is not version ${pin.adapter}.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  runtime_missing: blocked(
    'The adapter cannot start Claude Code.',
    'Install the adapter again with its optional dependencies.',
    (adapter) => installCommand(adapter, adapter?.version ?? undefined),
  ),
  runtime_unpinned: blocked(
    (pin) => `Claude Code is not version ${pin.claude_code}.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  auth_unreadable: blocked(
    'Claude Code gave no readable login status.',
    'Ask it yourself to see why.',
    (adapter) => adapterCommand(adapter, '--cli auth status --json'),
  ),
  not_logged_in: blocked('Claude Code is not logged in.', 'Log in with your subscription.', LOGIN),
  api_key_pays: blocked(
    'An API key would pay, not your subscription.',
    'Remove the key from Claude Code’s configuration, then log in with your subscription.',
    LOGIN,
  ),
  not_subscription: blocked(
    'The login is not a claude.ai subscription.',
    'Remove the token or provider from Claude Code’s configuration, then log in with your subscription.',
    LOGIN,
  ),
  plan_unsupported: blocked(
    'The plan is neither Pro nor Max.',
    'Log in with a Pro or Max account.',
    LOGIN,
  ),
  payer_changed: blocked(
    'The session named another payer than your Pro or Max plan.',
    'Check the prerequisites again.',
  ),
  rehearsal_not_isolated: blocked(
    'A Claude Code could have reached the real service or your own files from the rehearsal, so it was ended.',
    'Pass on the environment that the client is given, and use no wrapper that sets its own login or host.',
  ),
  runtime_unguarded: blocked(
    'A Claude Code was started outside the adapter. The console cannot count its requests, and ended it.',
    'Turn off whatever starts it, or rehearse the client, or run the client as usual and then import its session files.',
  ),
  count_unreliable: blocked(
    'Claude Code’s requests could no longer be counted, so it was ended.',
    'Make room in the temporary folder (TMPDIR), and check that no wrapper or setting turns off Claude Code’s debug log.',
  ),
  system_unsupported: blocked(
    'The console cannot guard this job on this system, so it does not run it.',
    'Run it on macOS or Linux. On Windows, use WSL.',
  ),
  adapter_running: blocked(
    'An adapter that the console did not start is running in the client’s folder. If the client uses it, as acpx’s daemon does, its prompts reach the real service unwatched.',
    {
      terminal: 'End it, or say that the client will not use it with --beside-running-adapter.',
      window: 'End it, and try again.',
    },
  ),
  consent_missing: blocked(
    'Nobody agreed to the prompts, which may cost something.',
    naming('--yes', '“I agree to the cost”', (name) => `Agree to them with ${name}.`),
  ),
  credits_unconfirmed: blocked(
    'Nobody said whether paid Usage credits may be billed.',
    naming(
      'with --credits off or --credits allowed',
      'on the Usage credits step',
      (how) => `Look at Settings > Usage, then state it ${how}.`,
    ),
  ),
  credits_on: blocked(
    'You said that Usage credits are off, but the runtime reports them on.',
    naming(
      '--credits-just-turned-off',
      '“I have just turned them off”',
      (name) =>
        `Turn them off in Settings > Usage. The runtime’s answer can be an hour old: if you have just done so, say that with ${name}.`,
    ),
  ),
  credits_unknown: blocked(
    'You said that Usage credits are off, and the runtime, asked twice, could not say whether they are.',
    {
      terminal: 'Try again, or go on by your word alone with --credits-unverified.',
      window: 'Try again.',
    },
  ),
  overage_possible: blocked(
    'You said that Usage credits are off, but the service signalled overage.',
    'The spending was stopped. Turn credits off in Settings > Usage, or allow overage.',
  ),
  request_limit: blocked(
    'The spending was stopped at the number of requests that you agreed to.',
    naming(
      '--max-requests',
      '“Requests at most”',
      (name) => `Allow more with ${name}, or ask less.`,
    ),
  ),
  console_stalled: blocked(
    'The console was stopped or stuck, and could not guard the spending, so Claude Code was ended.',
    'Run it again without suspending the console.',
  ),
  thread_too_short: blocked(
    'The thread is too short for any model to cache.',
    'Make it at least 16,400 characters long.',
  ),
  run_in_progress: blocked(
    'Another live run, or another watch of an editor, is in progress.',
    'Wait for it to end, or cancel it.',
  ),
  login_rejected: blocked(
    'The service rejected the login.',
    'It has probably expired; log in again.',
    LOGIN,
  ),
  login_required: blocked(
    'The agent needs a login.',
    'Log in with the agent’s own command, then probe it again.',
  ),
  protocol_unsupported: blocked(
    'The agent speaks another version of ACP.',
    'Use a release that speaks version 1. A rehearsed watch also takes version 2.',
  ),
  model_unavailable: blocked(
    'The model is not available.',
    naming('with --model', 'under Model', (where) => `Check its name, or choose another ${where}.`),
  ),
  rate_limited: blocked(
    'The service refused the request because of a limit.',
    'Look at Settings > Usage and try again after the reset.',
  ),
  billing_refused: blocked(
    'The service refused the request for billing reasons.',
    'Look at Settings > Usage: this use may not be covered by your plan.',
  ),
  store_unwritable: blocked(
    'A folder that the run needs cannot be written.',
    inAnotherFolder('Free some space if the disk is full, or else fix its permissions'),
  ),
  store_busy: blocked(
    'Another program has kept the store locked.',
    'Close whatever has store.sqlite open, and try again.',
  ),
  store_damaged: blocked(
    'The store is damaged. It was left as it is.',
    inAnotherFolder('Move store.sqlite out of the data folder'),
  ),
  store_too_new: blocked(
    'The store was written by a newer ACP Qualify. It was left as it is.',
    inAnotherFolder('Upgrade'),
  ),

  no_cache_write: failed(
    'Nothing was written to the cache.',
    'Check that the thread clears the model’s cache minimum; a rehearsal shows the cache marks.',
  ),
  cache_miss: failed('The rebuilt conversation read nothing from the cache.', SEE_FINDINGS),
  low_reuse: failed('The rebuilt conversation read too little from the cache.', SEE_FINDINGS),
  cache_not_off: failed(
    'The cache was used although caching was off.',
    'A rehearsal shows whether this runtime still sends cache marks.',
  ),
  wrong_answer: failed(
    'The answer was not the expected one.',
    'The history may not have reached the model; a rehearsal shows what is sent.',
  ),
  wrong_model: failed(
    'Another model answered.',
    naming(
      'with --model',
      'under Model',
      (where) => `Name a model that your plan serves ${where}.`,
    ),
  ),
  model_refused: failed('The model refused to answer.', 'Try another model or thread.'),

  history_lost: failed(
    'The growing conversation lost its cache.',
    naming(
      '--rebuild-context',
      '“Rebuild the runtime’s context too”',
      (name) => `If it was not used, see whether ${name} keeps it.`,
    ),
  ),
  arms_differ: inconclusive(
    'The native and the rebuilt session did not hold the same conversation, so their difference would measure nothing.',
    'This release may write transcripts in a form that the console does not know.',
  ),
  tools_unlisted: inconclusive(
    'The runtime did not ask for the thread’s tools, so no prompt was sent.',
    'Check that it can reach 127.0.0.1, and that no managed setting forbids MCP servers.',
  ),
  requests_missed: failed(
    'The conversation lost its cache.',
    'Each miss is listed with its cause and a remedy.',
  ),
  history_uncached: failed(
    'The conversation was sent uncached, again and again.',
    'The findings give the requests and a remedy.',
  ),
  continuation_unknown: inconclusive(
    'The client went on with a conversation, and which earlier request that continues could not be told.',
    'Begin each conversation within the watch or the file, and keep its messages as they were.',
  ),
  nothing_judged: inconclusive(
    'No request could be judged.',
    'Judging takes two requests of one conversation, with their cache counters.',
  ),
  relay_unused: inconclusive(
    'The client did not start an adapter through the watch.',
    naming(
      '--copy PATH',
      '“Copy from your home folder”',
      (name) =>
        `Check that the command asks a question. In a rehearsal, bring any settings or plug-ins that it needs with ${name}. If it talks to a daemon that was already running, end that first. A client that takes a path can have the one in ACP_QUALIFY_ADAPTER.`,
    ),
  ),
  client_failed: inconclusive(
    'The client did not end well.',
    'Read its output, and watch it again.',
  ),
  watch_too_large: inconclusive(
    'The watch passed a size limit.',
    'Watch a shorter conversation, or mend what floods.',
  ),
  counters_unreported: inconclusive(
    'A counter that the check needs was not reported.',
    'Unreported is not zero. The protocol log shows what arrived.',
  ),
  timeout: inconclusive(
    'The adapter did not answer in time.',
    naming(
      '--timeout',
      '“Time limit” under More options',
      (name) => `Try again, or allow more time with ${name}.`,
    ),
  ),
  server_error: inconclusive('The service had an error.', 'Try again later.'),
  bad_request: inconclusive('The service rejected the request.', LOOK_AT_LOG),
  stream_cut: inconclusive(
    'The answer’s stream ended early.',
    'Check your connection and try again.',
  ),
  max_tokens: inconclusive(
    'The answer reached the output limit, after which the runtime goes on by itself, with up to three more requests, until it is stopped.',
    'Ask for a shorter answer, or raise max_tokens in a thread of your own.',
  ),
  tool_requested: inconclusive(
    'The model asked for a tool, and the procedure runs none.',
    'Try again, or use a thread that does not invite one.',
  ),
  extra_request: inconclusive(
    'The runtime began more than one request for one prompt.',
    'The report lists each, with its purpose.',
  ),
  date_changed: inconclusive(
    'The local date changed during the run, and the date is part of the prompt.',
    'Run it again.',
  ),
  cache_expired: inconclusive(
    'The comparison took longer than the cache lifetime.',
    'Run it again without pausing the machine.',
  ),
  session_not_found: inconclusive(
    'The adapter did not find the rebuilt session.',
    'This version may keep transcripts elsewhere; read the protocol log.',
  ),
  adapter_exited: inconclusive('The adapter exited before it had answered.', LOOK_AT_LOG),
  adapter_protocol: inconclusive(
    'The adapter wrote something that is not ACP.',
    'If it is a wrapper, make it print to standard error only.',
  ),
  output_too_large: inconclusive('The adapter’s output passed a size limit.', LOOK_AT_LOG),
  adapter_error: inconclusive('The adapter reported an error.', LOOK_AT_LOG),
  recording_mismatch: inconclusive(
    'The console did not send what the recording holds.',
    naming(
      'with --record',
      'on the command line',
      (how) => `Record it again with this version, ${how}.`,
    ),
  ),
  internal_error: inconclusive(
    'ACP Qualify met an error that it did not expect.',
    'Please report it, with this message.',
  ),

  cancelled: reasonsOf('cancelled')('You cancelled it.', 'Start it again when you are ready.'),
  console_closed: reasonsOf('cancelled')(
    'The console was closed before the work ended.',
    'Start it again when you are ready.',
  ),
  interrupted: reasonsOf('interrupted')(
    'The console ended before the work did.',
    'The report holds what had been saved by then. Run it again.',
  ),
} as const;

export type ReasonCode = keyof typeof REASONS;
