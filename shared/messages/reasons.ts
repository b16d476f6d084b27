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
const SEE_FINDINGS = 'The findings show the cause and how to fix it.';
const PIN_OR_CANDIDATE = {
  terminal: `Add --candidate to test the version that you have, or use the pinned version with --release ${PINNED.adapter}.`,
  window: 'Install the pinned version, or choose “Test this version anyway” under Prerequisites.',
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
    'Correct the tool’s name in the replies file.',
  ),
  adapter_missing: blocked(
    'claude-agent-acp could not be started.',
    {
      terminal:
        'Install it, give its path with --adapter, or let ACP Qualify install it with --release latest.',
      window: 'Install it, or point to it with “Choose adapter…”.',
    },
    INSTALL,
  ),
  npm_failed: blocked(
    'npm could not download the release.',
    'Check the version number, and that npm can reach your registry.',
  ),
  agent_missing: blocked('The agent could not be started.', 'Check the agent’s command.'),
  adapter_unpinned: blocked(
    (pin) =>
      `The adapter is not version ${pin.adapter}, the pinned version that ACP Qualify targets.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  runtime_missing: blocked(
    'The adapter cannot start Claude Code.',
    'Install the adapter again with its optional dependencies.',
    (adapter) => installCommand(adapter, adapter?.version ?? undefined),
  ),
  runtime_unpinned: blocked(
    (pin) =>
      `Claude Code is not version ${pin.claude_code}, the pinned version that ACP Qualify targets.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  auth_unreadable: blocked(
    'Claude Code’s login status could not be read.',
    'Run the status command yourself to see why.',
    (adapter) => adapterCommand(adapter, '--cli auth status --json'),
  ),
  not_logged_in: blocked('Claude Code is not logged in.', 'Log in with your subscription.', LOGIN),
  api_key_pays: blocked(
    'The requests would be billed to an API key, not to your subscription.',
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
    'The session reported that something other than your Pro or Max plan would pay.',
    'Check the prerequisites again.',
  ),
  rehearsal_not_isolated: blocked(
    'ACP Qualify stopped a Claude Code process that could have reached the real API or your own files during the rehearsal.',
    'Make the client pass its environment on to Claude Code, and remove any wrapper that sets its own login or API host.',
  ),
  runtime_unguarded: blocked(
    'ACP Qualify stopped a Claude Code process that was started outside the adapter, because it cannot count that process’s requests.',
    'Turn off whatever starts that process. Or rehearse the client, or run it as usual and then import its session files.',
  ),
  count_unreliable: blocked(
    'ACP Qualify could no longer count Claude Code’s requests, so it stopped Claude Code.',
    'Free some space in the temporary folder (TMPDIR), and check that no wrapper or setting turns off Claude Code’s debug log.',
  ),
  system_unsupported: blocked(
    'ACP Qualify cannot supervise Claude Code’s processes on this operating system, so it will not start this job.',
    'Run it on macOS or Linux. On Windows, use WSL.',
  ),
  adapter_running: blocked(
    'An adapter that ACP Qualify did not start is running in the client’s folder. If the client uses that adapter, as acpx’s daemon does, its prompts go to the real API and are not watched.',
    {
      terminal: 'Stop that adapter, or add --beside-running-adapter if the client will not use it.',
      window: 'Stop that adapter, and try again.',
    },
  ),
  consent_missing: blocked(
    'You have not agreed to send the prompts, which may cost money.',
    naming('--yes', '“I agree to the cost”', (name) => `Agree with ${name}.`),
  ),
  credits_unconfirmed: blocked(
    'You have not said whether paid Usage credits may be billed.',
    naming(
      'with --credits off or --credits allowed',
      'on the Credits step',
      (how) => `Check Settings > Usage on claude.ai, then give your answer ${how}.`,
    ),
  ),
  credits_on: blocked(
    'You said that Usage credits are off, but Claude Code reports that they are on.',
    naming(
      '--credits-just-turned-off',
      '“I have just turned them off”',
      (name) =>
        `Turn them off in Settings > Usage on claude.ai. Claude Code’s information can be up to an hour old, so if you have just turned them off, try again and confirm that with ${name}.`,
    ),
  ),
  credits_unknown: blocked(
    'You said that Usage credits are off, but Claude Code could not confirm that in two tries.',
    {
      terminal: 'Try again, or add --credits-unverified to continue without the confirmation.',
      window: 'Try again.',
    },
  ),
  overage_possible: blocked(
    'The API reports that paid Usage credits are on, although you said that they are off.',
    'ACP Qualify stopped the run. Turn Usage credits off in Settings > Usage on claude.ai, or allow overage.',
  ),
  request_limit: blocked(
    'ACP Qualify stopped the run at the number of requests that you agreed to.',
    naming(
      '--max-requests',
      '“Request limit”',
      (name) => `Raise the limit with ${name}, or send fewer prompts.`,
    ),
  ),
  console_stalled: blocked(
    'ACP Qualify was suspended or stuck and could not enforce the spending limit, so Claude Code was stopped.',
    'Run it again without suspending ACP Qualify.',
  ),
  thread_too_short: blocked(
    'The thread is too short for any model to cache.',
    'Make the thread at least 16,400 characters long.',
  ),
  run_in_progress: blocked(
    'Another live run, or another watch of an editor, is in progress.',
    'Wait for that run to end, or cancel it.',
  ),
  login_rejected: blocked(
    'The API rejected your login.',
    'The login has probably expired, so log in again.',
    LOGIN,
  ),
  login_required: blocked(
    'The agent needs a login.',
    'Log in with the agent’s own command, then probe it again.',
  ),
  protocol_unsupported: blocked(
    'The agent uses an unsupported version of ACP.',
    'Use a release that supports ACP version 1. A watch in rehearsal mode also supports version 2.',
  ),
  model_unavailable: blocked(
    'The model is not available.',
    naming(
      'with --model',
      'under Model',
      (where) => `Check the model’s name, or choose another model ${where}.`,
    ),
  ),
  rate_limited: blocked(
    'The API refused the request because of a usage or rate limit.',
    'Check Settings > Usage on claude.ai, and try again after the limit resets.',
  ),
  billing_refused: blocked(
    'The API refused the request for billing reasons.',
    'Check Settings > Usage on claude.ai: your plan may not cover this use.',
  ),
  store_unwritable: blocked(
    'ACP Qualify cannot write to a folder that the run needs.',
    inAnotherFolder('Free some space if the disk is full, or else fix the folder’s permissions'),
  ),
  store_busy: blocked(
    'Another program has locked ACP Qualify’s database.',
    'Close whatever has store.sqlite open, and try again.',
  ),
  store_damaged: blocked(
    'ACP Qualify’s database is damaged. The file was not changed.',
    inAnotherFolder('Move store.sqlite out of the data folder'),
  ),
  store_too_new: blocked(
    'The database was written by a newer version of ACP Qualify. The file was not changed.',
    inAnotherFolder('Upgrade ACP Qualify'),
  ),

  no_cache_write: failed(
    'Nothing was written to the cache.',
    'Check that the thread is longer than the model’s minimum for caching. A rehearsal shows where the cache breakpoints are.',
  ),
  cache_miss: failed('The rebuilt conversation read nothing from the cache.', SEE_FINDINGS),
  low_reuse: failed('The rebuilt conversation read too little from the cache.', SEE_FINDINGS),
  cache_not_off: failed(
    'The cache was used although caching was off.',
    'Run a rehearsal to see whether this version of Claude Code still sends cache breakpoints.',
  ),
  wrong_answer: failed(
    'The model did not give the expected answer.',
    'The history may not have reached the model. A rehearsal shows what Claude Code sends.',
  ),
  wrong_model: failed(
    'A different model answered than the one requested.',
    naming(
      'with --model',
      'under Model',
      (where) => `Choose a model that your plan includes ${where}.`,
    ),
  ),
  model_refused: failed('The model refused to answer.', 'Try another model or thread.'),

  history_lost: failed(
    'The conversation lost its cache as it grew.',
    naming(
      '--rebuild-context',
      '“Rebuild Claude Code’s own lines too”',
      (name) => `Try ${name}, if you have not already, to see whether that keeps the cache.`,
    ),
  ),
  arms_differ: inconclusive(
    'The resumed session and the rebuilt session held different conversations, so they cannot be compared.',
    'This release may write transcripts in a format that ACP Qualify does not know.',
  ),
  tools_unlisted: inconclusive(
    'Claude Code did not load the thread’s tools, so no prompt was sent.',
    'Check that Claude Code can reach 127.0.0.1, and that no managed setting forbids MCP servers.',
  ),
  requests_missed: failed(
    'The conversation lost its cache.',
    'The findings show the cause of each miss and how to fix it.',
  ),
  history_uncached: failed(
    'The conversation was repeatedly sent without caching.',
    'The findings show which requests, and how to fix it.',
  ),
  continuation_unknown: inconclusive(
    'The client continued a conversation, but ACP Qualify could not tell which earlier request it followed.',
    'Make sure that the watch or the file includes the start of each conversation, and that earlier messages stay unchanged.',
  ),
  nothing_judged: inconclusive(
    'No request could be checked for a cache hit.',
    'The check needs two requests in the same conversation, both with cache token counts.',
  ),
  relay_unused: inconclusive(
    'ACP Qualify did not see the client start an adapter.',
    naming(
      '--copy PATH',
      '“Copy from your home folder”',
      (name) =>
        `Check that the client sent a prompt. In a rehearsal, copy in any settings or plug-ins that the client needs with ${name}. If the client talks to a daemon that was already running, stop the daemon first. If the client takes an adapter path, give it the one in ACP_QUALIFY_ADAPTER.`,
    ),
  ),
  client_failed: inconclusive(
    'The client failed.',
    'Read the client’s output, and watch it again.',
  ),
  watch_too_large: inconclusive(
    'The watch recorded more data than its size limit allows.',
    'Watch a shorter conversation, or fix whatever produces so much output.',
  ),
  counters_unreported: inconclusive(
    'A token count that the check needs was not reported.',
    'ACP Qualify does not treat a missing count as 0. The protocol log shows what was reported.',
  ),
  timeout: inconclusive(
    'The adapter did not answer in time.',
    naming(
      '--timeout',
      '“Timeout” under More options',
      (name) => `Try again, or allow more time with ${name}.`,
    ),
  ),
  server_error: inconclusive('The API returned a server error.', 'Try again later.'),
  bad_request: inconclusive('The API rejected the request.', LOOK_AT_LOG),
  stream_cut: inconclusive(
    'The response stream ended early.',
    'Check your connection and try again.',
  ),
  max_tokens: inconclusive(
    'The answer reached the output limit. Claude Code then continues by itself, with up to three more requests, unless it is stopped.',
    'Ask for a shorter answer, or raise max_tokens in a thread of your own.',
  ),
  tool_requested: inconclusive(
    'The model called a tool, but the test cases do not run tools.',
    'Try again, or use a thread that does not lead to a tool call.',
  ),
  extra_request: inconclusive(
    'Claude Code started more than one request for a single prompt.',
    'The report lists each request with its purpose.',
  ),
  date_changed: inconclusive(
    'The local date changed during the run, and the date is part of the prompt.',
    'Run it again.',
  ),
  cache_expired: inconclusive(
    'The run took so long that the cache expired between its requests.',
    'Run it again, and keep the machine awake.',
  ),
  session_not_found: inconclusive(
    'The adapter did not find the rebuilt session.',
    'This version may keep its transcripts in another place. Read the protocol log.',
  ),
  adapter_exited: inconclusive('The adapter exited before it had answered.', LOOK_AT_LOG),
  adapter_protocol: inconclusive(
    'The adapter wrote something other than ACP to standard output.',
    'If you use a wrapper script, make it print to standard error only.',
  ),
  output_too_large: inconclusive('The adapter’s output exceeded the size limit.', LOOK_AT_LOG),
  adapter_error: inconclusive('The adapter reported an error.', LOOK_AT_LOG),
  recording_mismatch: inconclusive(
    'The messages that ACP Qualify sent do not match the recording.',
    naming(
      'with --record',
      'on the command line',
      (how) => `Make a new recording with this version, ${how}.`,
    ),
  ),
  internal_error: inconclusive(
    'ACP Qualify ran into an unexpected error.',
    'Please report it, with this message.',
  ),

  cancelled: reasonsOf('cancelled')(
    'You stopped it before it had finished.',
    'You can start it again at any time.',
  ),
  console_closed: reasonsOf('cancelled')(
    'ACP Qualify was closed before the work had finished.',
    'Start it again when you are ready.',
  ),
  interrupted: reasonsOf('interrupted')(
    'ACP Qualify quit unexpectedly before the work had finished.',
    'The report shows what was saved until then. Run it again.',
  ),
} as const;

export type ReasonCode = keyof typeof REASONS;
