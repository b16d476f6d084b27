import { readDescriptor } from '#engine/base/files.ts';
import type { JobSpec } from '#engine/jobs/job.ts';
import { completeDescriptor } from '#engine/sources/probe/descriptors.ts';
import { agentKey } from '#engine/store/agent-key.ts';
import { formatCommandLine, parseCommandLine } from '#shared/agents/command-line.ts';
import type { GivenAgent } from '#shared/agents/descriptor.ts';
import { agentReport, type AgentReport } from '#shared/agents/probe.ts';
import type { AgentForm, Handlers } from '#shared/fronts/ipc.ts';
import { PROBE_SPEND } from '#shared/spending/notices.ts';
import { askPathsToOpen, confirmCommand } from '../dialogs.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  'listAgents' | 'openDescriptor' | 'probeAgent' | 'probeClaude' | 'declareAgent' | 'deleteAgent';

function formOf(descriptor: Partial<GivenAgent>): AgentForm {
  const { name = '', reportsTokenUsage } = descriptor;
  return { name, commandLine: formatCommandLine(descriptor), reportsTokenUsage };
}

export function agentHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { window, home, queries } = engine;
  /** In memory only: a stored command is scrubbed, and any program can write to the store. */
  const confirmed = new Set<string>();

  function probe(spec: JobSpec<'probe'>): Promise<AgentReport> {
    return engine.start<'probe'>(spec, (agent) => ({ agent }));
  }

  return {
    async listAgents() {
      const agents = (await queries.agents()).map((agent) => {
        const report = agentReport(agent);
        const env = Object.fromEntries(
          report.descriptor.env?.map((name) => [name, '[token]']) ?? [],
        );
        const { reportsTokenUsage } = agent.descriptor;
        return {
          key: agentKey(agent),
          report,
          form: formOf({ ...report.descriptor, env, reportsTokenUsage }),
        };
      });
      return { agents };
    },
    async openDescriptor() {
      const [path] = await askPathsToOpen(window, 'Choose the descriptor');
      if (!path) return null;
      const { given, warning } = await readDescriptor(path);
      return { form: formOf(given), warning };
    },
    async probeAgent({ form: { name, commandLine, reportsTokenUsage }, ...order }) {
      const given = {
        ...parseCommandLine(commandLine),
        name: name.trim() || undefined,
        reportsTokenUsage,
      };
      const descriptor = completeDescriptor(given, home);
      const line = JSON.stringify([descriptor.command, descriptor.args, descriptor.env]);
      if (!confirmed.has(line) && !(await confirmCommand(window, descriptor, PROBE_SPEND)))
        return null;
      confirmed.add(line);
      return probe({ kind: 'probe', ...order, subject: { descriptor } });
    },
    // Here the answer to the credits question is the agreement, and the engine insists on it.
    probeClaude: ({ timeoutSeconds, ...subject }) =>
      probe({
        kind: 'probe',
        subject: { ...subject, adapter: engine.adapter },
        agreed: true,
        timeoutSeconds,
      }),
    declareAgent: ({ key, reportsTokenUsage }) => queries.declareAgent(key, reportsTokenUsage),
    deleteAgent: (key) => queries.deleteAgent(key),
  };
}
