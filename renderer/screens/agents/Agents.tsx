import { useState, type JSX } from 'react';
import type { AgentReport } from '#shared/agents/probe.ts';
import { probeLines } from '#shared/agents/describe.ts';
import { agentsTable, probeVerdict } from '#shared/agents/document.ts';
import { blocksOf, list } from '#shared/document/blocks.ts';
import type { AgentView } from '#shared/fronts/ipc.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';
import { DeleteButton, Dialog } from '../../components/Dialog.tsx';
import { Document } from '../../components/Document.tsx';
import { Export } from '../../components/Export.tsx';
import { Pending, Problem } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Table } from '../../components/Table.tsx';
import { Fold } from '../../components/content.tsx';
import { Choice } from '../../components/fields.tsx';
import { ask, useAction, useReply } from '../../state/api.ts';
import { hasWorkInProgress, useFlow } from '../../state/flow.ts';
import { cancelWork } from '../../state/runs.ts';
import { Capability } from './Capability.tsx';
import { ProbeAgent, ProbeClaude } from './ProbeDialogs.tsx';

const AGENT_FORMATS = { md: { label: 'Markdown' }, json: { label: 'JSON' } };

function Details({
  agent,
  onProbed,
}: {
  agent: AgentView;
  onProbed: (report: AgentReport) => void;
}): JSX.Element {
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
            <ProbeAgent known={form} onProbed={onProbed} />
            <DeleteButton
              what={report.descriptor.name}
              consequence="Its probe goes with it."
              remove={() => ask('deleteAgent', key)}
            />
          </div>
        </>
      )}
    </Fold>
  );
}

function ExportAgents(): JSX.Element {
  const [format, setFormat] = useState<keyof typeof AGENT_FORMATS>('md');
  return (
    <Dialog title="Export the agents" opener={{ children: 'Export…' }}>
      {(close) => (
        <>
          <Choice
            legend="Format"
            look="switch"
            options={AGENT_FORMATS}
            value={format}
            onChange={setFormat}
          />
          <Export document={{ of: 'agents', format }} />
          <div className="row end">
            <Button onClick={close}>Close</Button>
          </div>
        </>
      )}
    </Dialog>
  );
}

function Outcome({ latest, agents }: { latest: AgentReport; agents: AgentView[] }): JSX.Element {
  const isStored = agents.some(({ report }) => report.probed_at === latest.probed_at);
  return (
    <div className="stack tight">
      <Document blocks={[probeVerdict(latest)]} />
      {latest.reason && !isStored && <p>Whatever an earlier probe found is kept below.</p>}
    </div>
  );
}

export function Agents(): JSX.Element {
  const { data, error } = useReply('listAgents', undefined);
  const isProbing = useFlow(({ jobs }) => jobs.probe?.isRunning ?? false);
  const mustWait = useFlow(hasWorkInProgress);
  const [latest, setLatest] = useState<AgentReport>();

  return (
    <Page
      title="Agents"
      lead="Standard ACP has no field for tokens, so an unmeasured turn looks like a free one. A probe finds out what an agent reports."
      hint={isProbing ? 'Probing…' : mustWait && 'A probe has to wait for the run to end.'}
      actions={
        <>
          {isProbing && <Button onClick={cancelWork}>Cancel the probe</Button>}
          <ExportAgents />
          <ProbeClaude onProbed={setLatest} />
          <ProbeAgent onProbed={setLatest} />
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
          <Details key={agent.key} agent={agent} onProbed={setLatest} />
        ))}
      </div>
    </Page>
  );
}
