import type { JSX } from 'react';
import type { AgentReport } from '#shared/agents/probe.ts';
import { probeLines } from '#shared/agents/describe.ts';
import { agentsTable, probeVerdict } from '#shared/agents/document.ts';
import { blocksOf, list } from '#shared/document/blocks.ts';
import type { AgentView } from '#shared/fronts/ipc.ts';
import { formatLocal } from '#shared/base/time.ts';
import { DeleteButton } from '../../components/Dialog.tsx';
import { Document } from '../../components/Document.tsx';
import { Pending, Problem } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { StopButton } from '../../components/StopButton.tsx';
import { Table } from '../../components/Table.tsx';
import { Fold } from '../../components/content.tsx';
import { ExportMenu } from '../../components/export/ExportMenu.tsx';
import { ask, useAction, useReply } from '../../state/api.ts';
import { busyObstacle, useFlow } from '../../state/flow.ts';
import { Capability } from './Capability.tsx';
import { ProbeAgent, ProbeClaude } from './ProbeDialogs.tsx';

function Details({ agent }: { agent: AgentView }): JSX.Element {
  const { key, report, form } = agent;
  const { perform, error } = useAction();
  const when = report.probed_at ? `probed ${formatLocal(report.probed_at)}` : 'not probed';

  return (
    <Fold title={`${report.descriptor.name}, ${when}`}>
      <code>{form.commandLine}</code>
      <Document blocks={blocksOf([list(probeLines(report))])} />
      {!report.built_in && (
        <>
          <Capability
            value={form.reportsTokenUsage}
            onChange={(reportsTokenUsage) =>
              perform(() => ask('declareAgent', { key, reportsTokenUsage }))
            }
          />
          <Problem error={error} />
          <div className="row">
            <ProbeAgent known={form} />
            <DeleteButton
              label="Delete…"
              what={report.descriptor.name}
              consequence="Its probe is deleted with it."
              remove={() => ask('deleteAgent', key)}
            />
          </div>
        </>
      )}
    </Fold>
  );
}

function Outcome({ latest, agents }: { latest: AgentReport; agents: AgentView[] }): JSX.Element {
  const isStored = agents.some(({ report }) => report.probed_at === latest.probed_at);
  return (
    <div className="stack tight">
      <Document blocks={[probeVerdict(latest)]} />
      {latest.reason && !isStored && <p>The table keeps what an earlier probe found.</p>}
    </div>
  );
}

export function Agents(): JSX.Element {
  const { data, error } = useReply('listAgents', undefined);
  const isProbing = useFlow(({ jobs }) => jobs.probe?.isRunning ?? false);
  const busy = useFlow(busyObstacle);
  const latest = useFlow(({ jobs }) => jobs.probe?.agent);

  return (
    <Page
      title="Agents"
      lead="Standard ACP has no settled field for token usage, so each agent reports it in its own way, or not at all. A probe sends an agent two short prompts and shows what it reports."
      hint={isProbing ? 'Probing…' : busy}
      exit={isProbing && <StopButton>Cancel the probe</StopButton>}
      actions={
        <>
          <ExportMenu
            choices={[
              { of: 'agents', format: 'md' },
              { of: 'agents', format: 'json' },
            ]}
          />
          <ProbeClaude />
          <ProbeAgent />
        </>
      }
    >
      <Pending {...{ data, error }}>Opening the agents…</Pending>
      <div aria-live="polite">
        {latest && !isProbing && <Outcome latest={latest} agents={data?.agents ?? []} />}
      </div>
      {data && <Table table={agentsTable(data.agents.map(({ report }) => report))} />}
      <div>
        {data?.agents.map((agent) => (
          <Details key={agent.key} agent={agent} />
        ))}
      </div>
    </Page>
  );
}
