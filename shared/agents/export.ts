import { escapeMarkdown } from '../document/escape.ts';
import { markdownDocument, markdownList, markdownTable } from '../report/markdown.ts';
import { toJson } from '../base/text.ts';
import { agentTable, probeLines } from './describe.ts';
import type { AgentReport } from './probe.ts';

export function exportAgents(agents: AgentReport[], format: 'md' | 'json'): string {
  if (format === 'json') return toJson(agents);
  return markdownDocument([
    '## Token usage reported by ACP agents',
    markdownTable(agentTable(agents)),
    ...agents.flatMap((agent) => [
      `### ${escapeMarkdown(agent.descriptor.name)}`,
      markdownList(probeLines(agent)),
      // JSON has no line that starts with a backtick, so nothing in it can close the fence.
      `\`\`\`json\n${toJson(agent.descriptor)}\`\`\``,
    ]),
  ]);
}
