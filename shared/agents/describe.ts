import { keysOf } from '../base/collections.ts';
import { UNREPORTED, formatCount, formatShare } from '../base/figures.ts';
import { DIALECTS } from '../requests/dialects.ts';
import type { Table } from '../document/table.ts';
import {
  COUNTERS,
  COUNTER_LABELS,
  PROMPT_COUNTERS,
  describeTokens,
  exactSum,
  formatTotal,
  share,
  type Count,
  type Counter,
  type Tokens,
} from '../trace/tokens.ts';
import { isMeasured, type TurnReport } from '../report/probe-turns.ts';
import type { AgentReport } from './probe.ts';

const NOT_ADDED = 'not summed';

function capabilityLabel(reportsTokenUsage: boolean | undefined): string {
  if (reportsTokenUsage === undefined) return 'unknown';
  return reportsTokenUsage ? 'yes' : 'no';
}

function totalCell({ totals }: AgentReport, counter: Counter): string {
  return totals ? formatTotal(totals[counter]) : NOT_ADDED;
}

function readShareCell({ totals, turns }: AgentReport): string {
  if (!totals) return NOT_ADDED;
  if (turns.some(({ input_unsettled }) => input_unsettled)) return 'unknown';
  const whole = (counter: Counter): Count =>
    totals[counter].reported === totals[counter].of ? totals[counter].value : null;
  return formatShare(share(whole('cache_read_input_tokens'), exactSum(PROMPT_COUNTERS.map(whole))));
}

function agentRow(agent: AgentReport): string[] {
  const completed = agent.turns.filter((turn) => turn.completed);
  const seen = COUNTERS.filter((counter) =>
    agent.turns.some(({ tokens }) => typeof tokens?.[counter] === 'number'),
  );
  const contradicted = agent.warnings.some(({ code }) => code === 'declaration_contradicted');
  const declared = [
    agent.descriptor.name +
      (agent.rehearsal ? ' (rehearsal)' : '') +
      (agent.reason ? ` (${agent.verdict})` : ''),
    capabilityLabel(agent.descriptor.reportsTokenUsage) + (contradicted ? ' (contradicted)' : ''),
  ];
  // An agent that was never asked has left nothing unreported.
  if (!agent.probed_at) return [...declared, 'not probed', '–', '–', '–', '–', '–'];
  return [
    ...declared,
    `${completed.filter(isMeasured).length} of ${completed.length}`,
    seen.map((counter) => COUNTER_LABELS[counter].toLowerCase()).join(', ') ||
      (agent.turns.some(({ total_tokens }) => total_tokens !== null) ? 'a total only' : UNREPORTED),
    agent.turns.some(({ context }) => context) ? 'yes' : UNREPORTED,
    totalCell(agent, 'input_tokens'),
    totalCell(agent, 'output_tokens'),
    readShareCell(agent),
  ];
}

export function agentTable(agents: AgentReport[]): Table {
  return {
    head: [
      'Agent',
      'Reports tokens',
      'Turns with counts',
      'Counts reported',
      'Context size reported',
      'Input',
      'Output',
      'Read from cache',
    ],
    rows: agents.map(agentRow),
    firstFigure: 5,
  };
}

function describeSource(turn: TurnReport, id: keyof typeof DIALECTS, figures: Tokens): string {
  const { label } = DIALECTS[id];
  const isSplit = COUNTERS.some((counter) => figures[counter] !== null);
  if (id !== turn.source)
    return `${label} (not used): ${isSplit ? describeTokens(figures) : 'a total'}`;
  if (!isSplit)
    return `${label}: a total of ${formatCount(turn.total_tokens)} tokens, with no breakdown`;
  const doubt = turn.input_unsettled ? '; the uncached figure may include the cached tokens' : '';
  return `${label}: ${describeTokens(figures)}${doubt}`;
}

function turnLines(turn: TurnReport): string[] {
  const { tokens, by_source, context, cost, completed } = turn;
  const lines: string[] = [];
  if (!completed) lines.push('did not complete');
  if (!tokens) lines.push('no token usage reported');
  for (const id of keysOf(DIALECTS)) {
    const figures = by_source[id];
    if (figures) lines.push(describeSource(turn, id, figures));
  }
  if (context) {
    const occupancy = `${formatCount(context.used)} of ${formatCount(context.size)}`;
    lines.push(`context window use: ${occupancy} tokens (this is not the number of tokens spent)`);
  }
  if (cost) {
    const amount = `${Number(cost.amount.toPrecision(4))} ${cost.currency ?? ''}`.trim();
    lines.push(`the agent’s own cost figure, for the session so far: ${amount}`);
  }
  return lines;
}

/** What came back from the latest probe, by turn and source. */
export function probeLines(agent: AgentReport): string[] {
  return [
    ...(agent.rehearsal
      ? ['Rehearsal: the figures come from the local simulator, not from the real API.']
      : []),
    ...[agent.reason ?? [], agent.warnings].flat().map(({ message }) => message),
    ...agent.turns.flatMap((turn, index) =>
      turnLines(turn).map((line) => `Turn ${index + 1}: ${line}`),
    ),
    ...(agent.run ? [`The probe is stored as run ${agent.run}.`] : []),
  ];
}
