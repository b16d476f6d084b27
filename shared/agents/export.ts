import { toJson } from '../base/text.ts';
import { exportOf, type Export } from '../document/export.ts';
import { agentsDocument } from './document.ts';
import type { AgentReport } from './probe.ts';

export function exportAgents(agents: AgentReport[], format: 'md' | 'json'): Export {
  if (format === 'json') return { text: toJson(agents) };
  return exportOf(agentsDocument(agents, { withDescriptors: true }), format);
}
