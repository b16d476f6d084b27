// The changes that would have saved the most, worked out from the user's own requests.
import { formatCount, formatUsd, plural, roundUsd } from '../base/figures.ts';
import { ranked } from '../cache/findings.ts';
import type { AuditFinding } from './findings.ts';
import { LONG_CONTEXT_TOKENS } from './rows.ts';

const OFFERED = 3;
const LEAST_USD = 0.01;

export interface Saving {
  /** "shorter_context", "long_lifetime", or the name of a finding. */
  name: string;
  /** At most, as most changes also cost something that cannot be replayed. */
  cost_usd: number;
  action: string;
  /** What the figure is the price of. */
  basis: string;
  has_stopped: boolean;
}

/** What the same requests would have cost, had things been otherwise. */
export interface Replay {
  /** Reading the part of each context that lay beyond the threshold. */
  long_context_usd: number;
  /** What a one-hour lifetime would have added to the writes that it had not spared. */
  dearer_writes_usd: number;
}

const LONG_LIFETIME = 'Set ENABLE_PROMPT_CACHING_1H=1, and remove any FORCE_PROMPT_CACHING_5M.';
const NO_LOSS =
  'No change is needed: a short lifetime costs nothing extra unless a pause lets the cache expire.';

/** Anyone can do these, in any client. Each goes with what its requests did. */
const HABITS: Partial<Record<AuditFinding['name'], [action: string, what: string]>> = {
  expired: [
    'After a pause of over an hour, start a new conversation.',
    'had to write an expired conversation to the cache again',
  ],
  model: ['Keep one model for a whole conversation.', 'missed the cache after a change of model'],
  settings: [
    'Keep the same effort and thinking for a whole conversation.',
    'missed the cache after one of those settings changed',
  ],
  thinking_began: [
    'Keep thinking on, or off, for a whole conversation.',
    'missed the cache when thinking was turned on',
  ],
  thinking_cleared: [
    'Use a current Claude Code, or a model that keeps its thinking.',
    'missed the cache after a turn with thinking',
  ],
  tool_loaded: [
    'Set ENABLE_TOOL_SEARCH=false, if you have few tools.',
    'missed the cache right after a ToolSearch call',
  ],
  tools_arrived: [
    'Let your MCP servers connect before the first prompt.',
    'missed the cache when the tools changed',
  ],
};

/** No change of the user's is known to end these. */
const BEYOND_REACH: AuditFinding['name'][] = [
  'expired_early',
  'short_lifetime',
  'upgrade',
  'interrupted',
  'below_minimum',
  'shortened',
  'past_the_start',
  'unchanged',
  'unknown',
  'other',
];

function savingOf(finding: AuditFinding): Saving | null {
  const { name, cost_usd, request_count, clients, remedy, has_stopped } = finding;
  // The other remedies are changes to a client's code, which a user of the terminal cannot make.
  const isInOwnClient = clients.includes('sdk') || clients.includes('console');
  const habit = HABITS[name];
  if (cost_usd === null || BEYOND_REACH.includes(name) || !(habit ?? isInOwnClient)) return null;
  const requests = plural(request_count, 'request');
  const basis = habit ? `${requests} ${habit[1]}.` : `In ${requests}: ${finding.message}`;
  return { name, cost_usd, action: habit?.[0] ?? remedy, basis, has_stopped };
}

/** The figures of both findings that a longer lifetime is about. */
function lifetimeOf(
  findings: AuditFinding[],
  { dearer_writes_usd }: Replay,
): { net: number; sum: string } {
  const { cost_usd, tokens } = findings.find(({ name }) => name === 'expired_early') ?? {};
  const kept = cost_usd ?? 0;
  return {
    net: Number(roundUsd(kept - dearer_writes_usd)),
    sum: `A one-hour lifetime would have kept ${plural(tokens ?? 0, 'token')} (${formatUsd(kept)}), but added ${formatUsd(dearer_writes_usd)} because its writes cost more.`,
  };
}

/** Gives the findings that depend on the whole span their figures and remedies, and ranks them all. */
export function withReplay(findings: AuditFinding[], replay: Replay): AuditFinding[] {
  const { net, sum } = lifetimeOf(findings, replay);
  const remedy = `${sum} ${net >= LEAST_USD ? LONG_LIFETIME : 'So there is nothing to change.'}`;
  return ranked(
    findings.map((finding) => {
      if (finding.cost_usd === null) return finding;
      // Such writes lose nothing by themselves. What they let expire is a finding of its own.
      if (finding.name === 'short_lifetime') return { ...finding, cost_usd: 0, remedy: NO_LOSS };
      return finding.name === 'expired_early' ? { ...finding, remedy } : finding;
    }),
  );
}

/** The largest first. What has stopped is only offered if too little else is left. */
export function savingsOf(findings: AuditFinding[], replay: Replay): Saving[] {
  const { net, sum } = lifetimeOf(findings, replay);
  const threshold = formatCount(LONG_CONTEXT_TOKENS);
  const savings: (Saving | null)[] = [
    {
      name: 'shorter_context',
      cost_usd: Number(roundUsd(replay.long_context_usd)),
      action: `Use /clear or /compact before a context passes ${threshold} tokens.`,
      basis: 'That is the cost of re-reading the tokens beyond that size.',
      has_stopped: false,
    },
    {
      name: 'long_lifetime',
      cost_usd: net,
      action: LONG_LIFETIME,
      basis: sum,
      has_stopped: findings.some((one) => one.name === 'expired_early' && one.has_stopped),
    },
    ...findings.map(savingOf),
  ];
  const worthwhile = savings
    .filter((saving) => saving !== null)
    .filter(({ cost_usd }) => cost_usd >= LEAST_USD)
    .sort((a, b) => b.cost_usd - a.cost_usd);
  const open = worthwhile.filter(({ has_stopped }) => !has_stopped);
  return [...open, ...worthwhile.filter(({ has_stopped }) => has_stopped)].slice(0, OFFERED);
}
