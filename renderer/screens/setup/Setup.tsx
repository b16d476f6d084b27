import { useRef, type JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Form } from '../../components/Form.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice } from '../../components/fields.tsx';
import { useAction } from '../../state/api.ts';
import { busyObstacle, useFlow } from '../../state/flow.ts';
import { formProblem, setKind, setOptions } from '../../state/form.ts';
import { beginChecks, startRun } from '../../state/runs.ts';
import { ClientFields } from './ClientFields.tsx';
import { ProcedureFields } from './ProcedureFields.tsx';

const KINDS = {
  procedure: {
    label: 'Qualify an adapter',
    hint: 'Three requests check that it writes, reuses and disables the cache.',
  },
  watch: {
    label: 'Watch your client',
    hint: 'See whether your own program hits the cache, and why not.',
  },
};

const WATCH_MODES = {
  rehearsal: { label: 'Rehearsal', hint: 'Free. Runs against a local simulator.' },
  live: { label: 'Live', hint: 'Uses your login, and spends allowance.' },
};

const MODES = {
  ...WATCH_MODES,
  replay: { label: 'Replay', hint: 'Free. Plays a recording of a run.' },
};

export function Setup(): JSX.Element {
  const flow = useFlow();
  const { kind, choices } = flow;
  const { mode } = flow.options;
  const obstacle = formProblem(flow, mode) ?? busyObstacle(flow);
  const { perform } = useAction();
  const form = useRef<HTMLFormElement>(null);

  function startAtOnce(): void {
    if (form.current?.reportValidity()) perform(startRun);
  }

  return (
    <Page
      title="New run"
      hint={obstacle}
      actions={
        <>
          <Button
            look={mode === 'live' ? 'primary' : 'plain'}
            type="submit"
            form="setup"
            disabled={obstacle !== null}
          >
            Check prerequisites
          </Button>
          {mode !== 'live' && (
            <Button look="primary" disabled={obstacle !== null} onClick={startAtOnce}>
              {mode === 'replay' ? 'Replay now' : 'Rehearse now'}
            </Button>
          )}
        </>
      }
    >
      <Form id="setup" className="columns" ref={form} onSubmit={beginChecks}>
        <div className="across">
          <Choice
            legend="What to test"
            look="cards"
            options={KINDS}
            value={kind}
            onChange={setKind}
          />
        </div>
        <div className="stack">
          <Choice
            legend="Mode"
            look="cards"
            options={kind === 'watch' ? WATCH_MODES : MODES}
            value={mode}
            onChange={(chosen) => setOptions({ mode: chosen })}
          />
        </div>
        <div className="stack">
          {kind === 'watch' ? <ClientFields mode={mode} /> : <ProcedureFields mode={mode} />}
          {choices.adapter && mode !== 'replay' && <FileChoice kind="adapter" otherwise="" />}
        </div>
      </Form>
    </Page>
  );
}
