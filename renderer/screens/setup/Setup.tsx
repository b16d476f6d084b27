import { useRef, type JSX } from 'react';
import { MODEL_NAME } from '#shared/models.ts';
import { Button } from '../../components/Button.tsx';
import { Problem } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useAction, useReply } from '../../state/api.ts';
import { useFlow } from '../../state/flow.ts';
import { beginChecks, openRun, setOptions, startFreeRun } from '../../state/moves.ts';
import { useProcedure } from '../../state/procedure.ts';
import { ClientFields, clientProblem } from './ClientFields.tsx';
import { LastRun } from './LastRun.tsx';
import { MoreOptions } from './MoreOptions.tsx';
import { Questions } from './Questions.tsx';

const MODES = {
  rehearsal: { label: 'Rehearsal', hint: 'Free. Your real adapter talks to a local simulator.' },
  live: {
    label: 'Live',
    hint: 'Spends allowance. Your login, the real service.',
  },
  replay: { label: 'Replay', hint: 'Free. Plays a recording, with no adapter or login.' },
};

const { replay: _, ...WATCH_MODES } = MODES;

export function ProcedureFields(): JSX.Element {
  const isReplay = useFlow(({ options }) => options.mode === 'replay');
  return (
    <>
      <TextField
        label="Model"
        hint={
          isReplay ? 'The recording fixes the model.' : 'Any name or alias that Claude Code knows.'
        }
        value={useProcedure().model}
        disabled={isReplay}
        onChange={(text) => setOptions({ model: text.trim() })}
      />
      <MoreOptions />
    </>
  );
}

export function Setup(): JSX.Element {
  const { kind, options, client } = useFlow();
  const { model } = useProcedure();
  const problem =
    kind === 'watch'
      ? clientProblem(client)
      : !MODEL_NAME.test(model) && 'Enter a model’s name, such as claude-opus-5.';
  // A store that cannot be opened is told before any step is taken.
  const { data: last, error: storeError } = useReply('lastRun', undefined);
  const starting = useAction();
  const form = useRef<HTMLFormElement>(null);
  const startAtOnce = (): unknown =>
    form.current?.reportValidity() && starting.perform(startFreeRun);
  return (
    <Page
      title="What do you want to know?"
      hint={problem}
      actions={
        <>
          {options.mode !== 'live' && (
            <Button disabled={Boolean(problem)} onClick={startAtOnce}>
              {options.mode === 'replay' ? 'Replay now' : 'Rehearse now'}
            </Button>
          )}
          <Button look="primary" type="submit" form="setup" disabled={Boolean(problem)}>
            Check prerequisites
          </Button>
        </>
      }
    >
      <Problem error={starting.error ?? storeError} />
      <div className="columns">
        <Questions>
          {last && (
            <LastRun run={last} open={() => starting.perform(() => openRun(last.id, 'report'))} />
          )}
        </Questions>
        <form
          id="setup"
          className="stack"
          ref={form}
          onSubmit={(event) => {
            event.preventDefault();
            beginChecks();
          }}
        >
          <Choice
            legend="Mode"
            look="cards"
            options={kind === 'watch' ? WATCH_MODES : MODES}
            value={options.mode}
            onChange={(mode) => setOptions({ mode })}
          />
          {kind === 'watch' ? <ClientFields /> : <ProcedureFields />}
        </form>
      </div>
    </Page>
  );
}
