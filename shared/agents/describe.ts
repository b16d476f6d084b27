import { describeTokens, type Table } from '../report/describe.ts';
import { UNREPORTED, formatCount, formatShare, keysOf } from '../text.ts';
import {
  COUNTERS,
  COUNTER_LABELS,
  PROMPT_COUNTERS,
  exactSum,
  formatTotal,
  share,
  type Count,
  type Counter,
} from '../usage/tokens.ts';
import { DIALECTS } from './dialects.ts';
import type { AgentReport, TurnReport } from './probe.ts';

const NOT_ADDED = 'not added';

function capabilityLabel(reportsTokenUsage: boolean | undefined): string {
  if (reportsTokenUsage === undefined) return 'unknown';
  return reportsTokenUsage ? 'yes' : 'no';
}

function totalCell({ totals }: AgentReport, counter: Counter): string {
  return totals ? formatTotal(totals[counter]) : NOT_ADDED;
}

function readShareCell({ totals }: AgentReport): string {
  if (!totals) return NOT_ADDED;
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
  return [
    agent.descriptor.name + (agent.rehearsal ? ' (rehearsal)' : ''),
    capabilityLabel(agent.descriptor.reportsTokenUsage) + (contradicted ? ' (contradicted)' : ''),
    agent.probed_at
      ? `${completed.filter(({ tokens }) => tokens).length} of ${completed.length}`
      : 'not probed',
    seen.map((counter) => COUNTER_LABELS[counter].toLowerCase()).join(', ') || UNREPORTED,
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
      'Turns measured',
      'Counters seen',
      'Occupancy seen',
      'Input',
      'Output',
      'Read share',
    ],
    rows: agents.map(agentRow),
    firstFigure: 5,
  };
}

function turnLines({ tokens, source, by_source, context, cost, completed }: TurnReport): string[] {
  const sources = keysOf(DIALECTS).flatMap((id) => {
    const figures = by_source[id];
    return figures
      ? `${DIALECTS[id].label}${id === source ? '' : ' (not used)'}: ${describeTokens(figures)}`
      : [];
  });
  return [
    !completed && 'did not complete',
    !tokens && 'no token report',
    ...sources,
    context &&
      `context occupancy ${formatCount(context.used)} of ${formatCount(context.size)}, which is not consumption`,
    cost &&
      `the agent’s own cost figure: ${Number(cost.amount.toPrecision(4))} ${cost.currency ?? ''}`.trim(),
  ].flatMap((line) => line || []);
}

/** What came back from the latest probe, by turn and source. */
export function probeLines(agent: AgentReport): string[] {
  return [
    ...(agent.rehearsal
      ? ['Rehearsal: the figures come from the local simulator, not from the service.']
      : []),
    ...[agent.reason ?? [], agent.warnings].flat().map(({ message }) => message),
    ...agent.turns.flatMap((turn, index) =>
      turnLines(turn).map((line) => `Turn ${index + 1}: ${line}`),
    ),
  ];
}
