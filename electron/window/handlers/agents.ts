import { readDescriptor } from '#engine/files.ts';
import { completeDescriptor, declare } from '#engine/probe/descriptors.ts';
import { probe, type ProbeOrder } from '#engine/probe/probe.ts';
import { agentKey } from '#engine/store/agents.ts';
import { formatCommandLine, parseCommandLine } from '#shared/agents/command-line.ts';
import { agentTable, probeLines } from '#shared/agents/describe.ts';
import type { Descriptor } from '#shared/agents/descriptor.ts';
import { agentReport, type AgentReport } from '#shared/agents/probe.ts';
import type { AgentForm, Handlers } from '#shared/ipc.ts';
import { askPathToOpen, confirmCommand } from '../dialogs.ts';
import { notify } from '../window.ts';
import type { Workshop } from '../workshop.ts';

type Names =
  'listAgents' | 'openDescriptor' | 'probeAgent' | 'probeClaude' | 'declareAgent' | 'deleteAgent';

function formOf(descriptor: Partial<Descriptor>): AgentForm {
  const { name = '', reportsTokenUsage } = descriptor;
  return { name, commandLine: formatCommandLine(descriptor), reportsTokenUsage };
}

export function agentHandlers(workshop: Workshop): Pick<Handlers, Names> {
  const { window, context } = workshop;
  /** In memory only: a stored command is scrubbed, and any program can write to the store. */
  const confirmed = new Set<string>();

  function setProbing(isProbing: boolean): void {
    workshop.isProbing = isProbing;
    notify(window, { type: 'probing', isProbing });
  }

  function runProbe(order: ProbeOrder): Promise<AgentReport> {
    return workshop.performAlone((ready, signal) => {
      setProbing(true);
      return probe(ready, order, signal).finally(() => setProbing(false));
    });
  }

  return {
    listAgents() {
      const agents = context.store.agents.list().map((agent) => {
        const report = agentReport(agent);
        return {
          key: agentKey(agent),
          report,
          form: formOf(agent.descriptor),
          lines: probeLines(report),
        };
      });
      return { agents, table: agentTable(agents.map(({ report }) => report)) };
    },
    async openDescriptor() {
      const path = await askPathToOpen(window, 'Choose the descriptor');
      return path ? formOf(await readDescriptor(path)) : null;
    },
    async probeAgent({ form: { name, commandLine, reportsTokenUsage }, ...order }) {
      const given = {
        ...parseCommandLine(commandLine),
        name: name.trim() || undefined,
        reportsTokenUsage,
      };
      const descriptor = completeDescriptor(given, context.home);
      const line = JSON.stringify([descriptor.command, descriptor.args]);
      if (!confirmed.has(line) && !(await confirmCommand(window, descriptor))) return null;
      confirmed.add(line);
      return runProbe({
        ...order,
        subject: { descriptor, isDeclared: reportsTokenUsage !== undefined },
      });
    },
    // Here the answer to the credits question is the agreement, and the engine insists on it.
    probeClaude: ({ timeoutSeconds, ...subject }) =>
      runProbe({
        subject: { ...subject, adapter: workshop.adapter },
        agreed: true,
        timeoutSeconds,
      }),
    declareAgent: ({ key, reportsTokenUsage }) => declare(context, key, reportsTokenUsage),
    deleteAgent: (key) => context.store.agents.delete(key),
  };
}
