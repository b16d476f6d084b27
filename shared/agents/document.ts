// What probes found, as a document.
import { statusLabel, toJson } from '../base/text.ts';
import {
  code,
  documentOf,
  list,
  section,
  table,
  verdict,
  type Document,
  type TableBlock,
  type VerdictBlock,
} from '../document/blocks.ts';
import { messageFor } from '../messages/fault.ts';
import { isAlert } from '../spending/alerts.ts';
import { agentTable, probeLines } from './describe.ts';
import type { AgentReport } from './probe.ts';

/** How a probe ended, for the window in which it ran. */
export function probeVerdict(agent: AgentReport): VerdictBlock {
  const { reason, descriptor } = agent;
  const alerts = agent.warnings.filter(isAlert).map(({ message }) => message);
  const ending = agent.verdict ?? 'inconclusive';
  const status = alerts.length > 0 ? 'inconclusive' : ending;
  if (!reason)
    return verdict({
      status,
      headline: `${descriptor.name} answered both prompts.`,
      reasons: alerts,
    });
  return verdict({
    status,
    headline: `${statusLabel(ending)}: the probe of ${descriptor.name}`,
    reasons: [messageFor(reason, 'window'), ...alerts],
    command: reason.command,
  });
}

export function agentsTable(agents: AgentReport[]): TableBlock {
  return table('What agents report', agentTable(agents));
}

export function agentsDocument(agents: AgentReport[], { withDescriptors = false } = {}): Document {
  const sections = agents.map((agent) =>
    section(agent.descriptor.name, [
      list(probeLines(agent)),
      withDescriptors && code(toJson(agent.descriptor).trimEnd()),
    ]),
  );
  return documentOf('Token usage reported by ACP agents', [agentsTable(agents), ...sections]);
}
