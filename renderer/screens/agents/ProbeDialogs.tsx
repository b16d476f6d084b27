import { useState, type JSX } from 'react';
import type { AgentForm } from '#shared/fronts/ipc.ts';
import type { CreditsSwitch } from '#shared/plan-usage/from-runtime.ts';
import { PROBE_SPEND } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { CreditsQuestion, NO_CONSENT, consentObstacle } from '../../components/CreditsQuestion.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Notice, Problem } from '../../components/Notice.tsx';
import { StopButton } from '../../components/StopButton.tsx';
import { Choice, TextField, Tick } from '../../components/fields.tsx';
import { ask, useAction } from '../../state/api.ts';
import { current, hasWorkInProgress, update, useFlow } from '../../state/flow.ts';
import { Capability } from './Capability.tsx';

const MODES = {
  rehearsal: { label: 'Rehearsal', hint: 'Free, against the local simulator.' },
  live: { label: 'Live', hint: 'Uses your login, and spends allowance.' },
};

interface LaunchProps {
  /** What the dialog holds. */
  input: unknown;
  obstacle: string | null | false;
  /** Resolves to whether the dialog has done its job. */
  probe: () => Promise<boolean>;
  close: () => void;
}

function Launch({ input, obstacle, probe, close }: LaunchProps): JSX.Element {
  const { perform, error, isBusy } = useAction(input);
  const warning = useFlow((flow) => flow.warning);
  return (
    <>
      <Problem error={error} />
      {isBusy && warning && <Notice tone="warning">{warning}</Notice>}
      <div className="row end">
        <output className="muted">{isBusy ? 'Probing…' : obstacle}</output>
        {isBusy ? <StopButton>Cancel</StopButton> : <Button onClick={close}>Cancel</Button>}
        <Button
          look="primary"
          disabled={Boolean(obstacle) || isBusy}
          onClick={() => perform(async () => (await probe()) && close())}
        >
          Send two prompts
        </Button>
      </div>
    </>
  );
}

function AgentFields({ known, close }: { known?: AgentForm; close: () => void }): JSX.Element {
  const [form, setForm] = useState(known ?? { name: '', commandLine: current().probeCommand });
  const [agreed, setAgreed] = useState(false);
  const [unused, setUnused] = useState<string | null>(null);
  const opening = useAction();

  const keepCommand = (probeCommand: string): unknown => known ?? update({ probeCommand });

  async function openDescriptor(): Promise<void> {
    const opened = await ask('openDescriptor', undefined);
    if (!opened) return;
    setForm({ ...opened.form, commandLine: opened.form.commandLine || form.commandLine });
    setUnused(opened.warning);
  }

  async function probe(): Promise<boolean> {
    const report = await ask('probeAgent', {
      form,
      agreed,
      timeoutSeconds: current().options.timeout_seconds,
    });
    return report !== null;
  }

  return (
    <>
      <TextField
        label="Command"
        hint="The agent starts in an empty folder with your environment, and every permission that it asks for is denied. Quote words with spaces, and put variables first, as NAME=value."
        placeholder="e.g. opencode acp"
        value={form.commandLine}
        onChange={(commandLine) => {
          setForm({ ...form, commandLine });
          keepCommand(commandLine);
        }}
      />
      <TextField
        label="Name"
        hint="Optional."
        value={form.name}
        onChange={(name) => setForm({ ...form, name })}
      />
      <Capability
        value={form.reportsTokenUsage}
        onChange={(reportsTokenUsage) => setForm({ ...form, reportsTokenUsage })}
      />
      <p>
        <Button look="link" onClick={() => opening.perform(openDescriptor)}>
          Fill in from a descriptor file…
        </Button>
      </p>
      <Problem error={opening.error} />
      {unused && <Notice tone="warning">{unused}</Notice>}
      <Tick label="I agree to the cost" hint={PROBE_SPEND} checked={agreed} onChange={setAgreed} />
      <Launch
        obstacle={
          form.commandLine.trim() ? !agreed && 'Agree to the cost first.' : 'Enter a command.'
        }
        input={form}
        probe={probe}
        close={() => {
          keepCommand('');
          close();
        }}
      />
    </>
  );
}

function ClaudeFields({ close }: { close: () => void }): JSX.Element {
  const [mode, setMode] = useState<keyof typeof MODES>('rehearsal');
  const [consent, setConsent] = useState(NO_CONSENT);
  const [creditsSwitch, setCreditsSwitch] = useState<CreditsSwitch>('unknown');

  async function probe(): Promise<boolean> {
    const { candidate, timeout_seconds: timeoutSeconds } = current().options;
    const report = await ask('probeClaude', { mode, consent, candidate, timeoutSeconds });
    const areCreditsOn = report.reason?.code === 'credits_on';
    if (areCreditsOn) setCreditsSwitch('on');
    return !areCreditsOn;
  }

  return (
    <>
      <Choice legend="Mode" look="cards" options={MODES} value={mode} onChange={setMode} />
      {mode === 'live' && (
        <CreditsQuestion
          spend={PROBE_SPEND}
          {...{ consent, creditsSwitch }}
          onChange={setConsent}
        />
      )}
      <Launch
        obstacle={mode === 'live' && consentObstacle(consent, creditsSwitch)}
        input={[mode, consent]}
        {...{ probe, close }}
      />
    </>
  );
}

export function ProbeAgent(props: { known?: AgentForm }): JSX.Element {
  const disabled = useFlow(hasWorkInProgress);
  const opener = props.known
    ? { children: 'Probe again…' }
    : ({ look: 'primary', children: 'Probe an agent…' } as const);
  return (
    <Dialog title="Probe an agent" opener={{ ...opener, disabled }}>
      {(close) => <AgentFields {...props} close={close} />}
    </Dialog>
  );
}

export function ProbeClaude(): JSX.Element {
  const disabled = useFlow(hasWorkInProgress);
  return (
    <Dialog title="Probe claude-agent-acp" opener={{ children: 'Probe Claude…', disabled }}>
      {(close) => <ClaudeFields close={close} />}
    </Dialog>
  );
}
