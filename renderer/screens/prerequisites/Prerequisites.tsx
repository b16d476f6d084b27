import type { JSX } from 'react';
import { keysOf } from '#shared/base/collections.ts';
import { explain, messageFor } from '#shared/messages/fault.ts';
import type { ReasonCode } from '#shared/messages/reasons.ts';
import { describeSetAside } from '#shared/spending/notices.ts';
import { CHECK_LABELS, type Readiness } from '#shared/spending/prerequisites.ts';
import { Button } from '../../components/Button.tsx';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Notice, Problem, Remedy } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { Status } from '../../components/Status.tsx';
import { readinessIn, useFlow } from '../../state/flow.ts';
import { setOptions } from '../../state/form.ts';
import { stepBy } from '../../state/navigation.ts';
import { checkPrerequisites } from '../../state/runs.ts';
import { InstallPinned } from './InstallPinned.tsx';

const LEADS = {
  live: 'These checks spend nothing. ACP Qualify never logs in for you, and never reads your credentials.',
  rehearsal: 'A rehearsal uses a made-up login, so you only need Node.js and the adapter.',
  replay: 'A replay needs no adapter, Claude Code or login, so there is nothing to check.',
};

const UNPINNED: (ReasonCode | undefined)[] = ['adapter_unpinned', 'runtime_unpinned'];

const MENDED_BY_INSTALL = [...UNPINNED, 'adapter_missing', 'runtime_missing'];

const checkAgain = (): void => void checkPrerequisites();

function Checks({ readiness, isLive }: { readiness?: Readiness; isLive: boolean }): JSX.Element {
  const account = isLive ? readiness?.account : 'made up for the rehearsal';

  function qualifyAsCandidate(): void {
    setOptions({ candidate: true });
    checkAgain();
  }

  return (
    <ul className="checks" aria-label="Checks">
      {keysOf(CHECK_LABELS).map((id) => {
        const check = readiness?.checks.find((one) => one.id === id);
        return (
          <li key={id}>
            <strong>{CHECK_LABELS[id]}</strong>
            <Status status={check?.status ?? 'running'} />
            <div className="stack tight">
              <span className="muted">
                {check?.found}
                {id === 'login' && check?.status === 'passed' && account && ` (${account})`}
              </span>
              {check?.fault && (
                <Remedy
                  message={messageFor(check.fault, 'window')}
                  command={explain(check.fault, readiness?.adapter).command}
                />
              )}
              {MENDED_BY_INSTALL.includes(check?.fault?.code) &&
                check === readiness?.checks.find(({ fault }) => fault) && <InstallPinned />}
              {UNPINNED.includes(check?.fault?.code) && (
                <p>
                  <Button onClick={qualifyAsCandidate}>Test this version anyway</Button>
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function Prerequisites(): JSX.Element {
  const options = useFlow((flow) => flow.options);
  const { data, error } = useFlow(readinessIn) ?? {};
  const hasChecks = options.mode !== 'replay';
  const isChecking = hasChecks && !data && !error;
  const isReady = hasChecks ? data?.ready === true : !error;

  return (
    <Page
      title="Prerequisites"
      lead={LEADS[options.mode]}
      exit={<BackButton />}
      hint={
        isChecking ? 'Checking…' : isReady ? 'Ready.' : 'Fix what is blocked, then check again.'
      }
      actions={
        <>
          {hasChecks && <Button onClick={checkAgain}>Check again</Button>}
          <Button look="primary" disabled={!isReady} onClick={() => stepBy(1)}>
            Continue
          </Button>
        </>
      }
    >
      <Problem error={error} />
      {hasChecks && !error && <Checks readiness={data} isLive={options.mode === 'live'} />}
      {data && data.set_aside.length > 0 && <Notice>{describeSetAside(data.set_aside)}</Notice>}
      {data?.notices.map(({ code, message }) => (
        <Notice key={code}>{message}</Notice>
      ))}
      {hasChecks && (
        <FileChoice
          kind="adapter"
          otherwise="To test a different claude-agent-acp"
          onChange={checkAgain}
        />
      )}
    </Page>
  );
}
