export const PINNED = { adapter: '0.76.0', claudeCode: '2.1.257', node: 22 } as const;

const INSTALL = `npm install --global --include=optional @agentclientprotocol/claude-agent-acp@${PINNED.adapter}`;
const LOGIN = 'claude-agent-acp --cli auth login --claudeai';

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
  summary: string;
  fix: string;
  command?: string;
}

function reasonsOf(
  verdict: ReasonEntry['verdict'],
): (summary: string, fix: string, command?: string) => ReasonEntry {
  return (summary, fix, command) => ({ verdict, summary, fix, command });
}

const blocked = reasonsOf('blocked');
const failed = reasonsOf('failed');
const inconclusive = reasonsOf('inconclusive');

const LOOK_AT_LOG = 'Read the protocol log, then try a rehearsal with the same adapter.';
const REHEARSE = 'A rehearsal of the same plan shows the first block that differs.';
const PIN_OR_CANDIDATE = 'Qualify it as a candidate (--candidate), or install the pinned version.';

/** Every way in which work ends without passing. Codes are part of the public interface. */
export const REASONS = {
  node_unsupported: blocked(
    `The adapter needs Node.js ${PINNED.node} or later.`,
    'Put a newer Node.js first on your PATH.',
    'nvm install 24',
  ),
  adapter_missing: blocked(
    'claude-agent-acp could not be started.',
    'Install it, or choose it by hand (--adapter).',
    INSTALL,
  ),
  agent_missing: blocked('The agent could not be started.', 'Check its command.'),
  adapter_unpinned: blocked(
    `The adapter is not version ${PINNED.adapter}.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  runtime_missing: blocked(
    'The adapter cannot start Claude Code.',
    'Install the adapter again with its optional dependencies.',
    INSTALL,
  ),
  runtime_unpinned: blocked(
    `Claude Code is not version ${PINNED.claudeCode}.`,
    PIN_OR_CANDIDATE,
    INSTALL,
  ),
  auth_unreadable: blocked(
    'Claude Code gave no readable login status.',
    'Ask it yourself to see why.',
    'claude-agent-acp --cli auth status --json',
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
    'The adapter did not use the rehearsal’s throwaway login.',
    'Choose the adapter itself, not a wrapper that sets its own login.',
  ),
  consent_missing: blocked(
    'Nobody agreed to the prompts, which may cost something.',
    'Agree to them with --yes.',
  ),
  credits_unconfirmed: blocked(
    'Nobody said whether paid Usage credits may be billed.',
    'Look at Settings > Usage, then state it with --credits off or --credits allowed.',
  ),
  credits_on: blocked(
    'You said that Usage credits are off, but the runtime reports them on.',
    'Turn them off in Settings > Usage. The runtime’s answer can be an hour old: if you have just done so, say that (--credits-just-turned-off).',
  ),
  overage_possible: blocked(
    'You said that Usage credits are off, but the service signalled overage.',
    'No further request was sent. Turn credits off in Settings > Usage, or allow overage.',
  ),
  thread_too_short: blocked(
    'The thread is too short for any model to cache.',
    'Make it at least 16,400 characters long.',
  ),
  run_in_progress: blocked('Another live run is in progress.', 'Wait for it to end, or cancel it.'),
  login_rejected: blocked(
    'The service rejected the login.',
    'It has probably expired; log in again.',
    LOGIN,
  ),
  login_required: blocked(
    'The agent needs a login.',
    'Log in with the agent’s own command, then probe it again.',
  ),
  model_unavailable: blocked(
    'The model is not available.',
    'Check its name, or choose another (--model).',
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
    'Free some space, fix its permissions or choose another (--data-dir).',
  ),
  store_damaged: blocked(
    'The store is damaged. It was left as it is.',
    'Move store.sqlite out of the data folder, or choose another folder (--data-dir).',
  ),
  store_too_new: blocked(
    'The store was written by a newer ACP Qualify. It was left as it is.',
    'Upgrade, or choose another folder (--data-dir).',
  ),

  no_cache_write: failed(
    'Nothing was written to the cache.',
    'Check that the thread clears the model’s cache minimum; a rehearsal shows the cache marks.',
  ),
  cache_miss: failed('The rebuilt conversation read nothing from the cache.', REHEARSE),
  low_reuse: failed('The rebuilt conversation read too little from the cache.', REHEARSE),
  cache_not_off: failed(
    'The cache was used although caching was off.',
    'A rehearsal shows whether this runtime still sends cache marks.',
  ),
  wrong_answer: failed(
    'The answer was not the expected one.',
    'The history may not have reached the model; a rehearsal shows what is sent.',
  ),
  wrong_model: failed('Another model answered.', 'Name a model that your plan serves (--model).'),
  model_refused: failed('The model refused to answer.', 'Try another model or thread.'),

  counters_unreported: inconclusive(
    'A counter that the check needs was not reported.',
    'Unreported is not zero. The protocol log shows what arrived.',
  ),
  timeout: inconclusive(
    'The adapter did not answer in time.',
    'Try again, or allow more time (--timeout).',
  ),
  server_error: inconclusive('The service had an error.', 'Try again later.'),
  bad_request: inconclusive('The service rejected the request.', LOOK_AT_LOG),
  stream_cut: inconclusive(
    'The answer’s stream ended early.',
    'Check your connection and try again.',
  ),
  max_tokens: inconclusive(
    'The answer reached the output limit, so the runtime was stopped before it went on by itself.',
    'Try again, or ask for a shorter answer.',
  ),
  extra_request: inconclusive(
    'The runtime began more than one request for one prompt.',
    'A rehearsal lists every request that it makes.',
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
    'Record it again with this version (--record).',
  ),
  internal_error: inconclusive(
    'ACP Qualify met an error that it did not expect.',
    'Please report it, with this message.',
  ),

  cancelled: reasonsOf('cancelled')(
    'You cancelled it.',
    'A request that was already sent may still count against your plan.',
  ),
  interrupted: reasonsOf('interrupted')(
    'The console ended before the work did.',
    'The counters seen so far are kept; run it again.',
  ),
} as const;

export type ReasonCode = keyof typeof REASONS;

/** Why something stopped, with what was seen. */
export interface Fault {
  code: ReasonCode;
  detail?: string;
}

export interface Reason {
  code: ReasonCode;
  message: string;
  command?: string;
}

export function explain({ code, detail }: Fault): Reason {
  const { summary, fix, command } = REASONS[code];
  const seen = detail && (/[.!?…]$/.test(detail) ? detail : `${detail}.`);
  return {
    code,
    message: [summary, seen, fix].filter(Boolean).join(' '),
    ...(command && { command }),
  };
}

export function verdictOf(fault: Fault | null): Verdict {
  return fault ? REASONS[fault.code].verdict : 'passed';
}

/** Thrown to end work with a known reason. */
export class Stop extends Error {
  readonly fault: Fault;

  constructor(code: ReasonCode, detail?: string) {
    super(explain({ code, detail }).message);
    this.fault = { code, detail };
  }
}

export function throwIfFault(fault: Fault | null): void {
  if (fault) throw new Stop(fault.code, fault.detail);
}
