import { toJson } from '../base/text.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { agentsDocument } from './document.ts';
import type { AgentReport } from './probe.ts';

export function exportAgents(agents: AgentReport[], format: 'md' | 'json'): string {
  if (format === 'json') return toJson(agents);
  return renderMarkdown(agentsDocument(agents, { withDescriptors: true }));
}
