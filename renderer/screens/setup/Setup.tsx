import { useRef, useState, type JSX } from 'react';
import { MODEL_NAME } from '#shared/base/models.ts';
import { Button } from '../../components/Button.tsx';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Notice, Problem } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useAction, useReply } from '../../state/api.ts';
import { useFlow } from '../../state/flow.ts';
import { setKind, setOptions } from '../../state/form.ts';
import { openRun } from '../../state/navigation.ts';
import { useProcedure } from '../../state/procedure.ts';
import { beginChecks, startRun } from '../../state/runs.ts';
import { ClientFields, clientProblem } from './ClientFields.tsx';
import { LastRun } from './LastRun.tsx';
import { MoreOptions } from './MoreOptions.tsx';
import { OTHER_ANSWERS, Questions, type Question } from './Questions.tsx';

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

function RunForm(): JSX.Element {
  const { kind, options, choices } = useFlow();
  return (
    <>
      <Choice
        legend="Mode"
        look="cards"
        options={kind === 'watch' ? WATCH_MODES : MODES}
        value={options.mode}
        onChange={(mode) => setOptions({ mode })}
      />
      {choices.adapter && options.mode !== 'replay' && <FileChoice kind="adapter" otherwise="" />}
      {kind === 'watch' ? <ClientFields /> : <ProcedureFields />}
    </>
  );
}

function RunButtons({
  disabled,
  startAtOnce,
}: {
  disabled: boolean;
  startAtOnce: () => void;
}): JSX.Element {
  const mode = useFlow(({ options }) => options.mode);
  return (
    <>
      <Button
        look={mode === 'live' ? 'primary' : 'plain'}
        type="submit"
        form="setup"
        disabled={disabled}
      >
        Check prerequisites
      </Button>
      {mode !== 'live' && (
        <Button look="primary" disabled={disabled} onClick={startAtOnce}>
          {mode === 'replay' ? 'Replay now' : 'Rehearse now'}
        </Button>
      )}
    </>
  );
}

export function Setup(): JSX.Element {
  const { kind, client } = useFlow();
  const { model } = useProcedure();
  const [other, setOther] = useState<keyof typeof OTHER_ANSWERS | null>(null);
  const answer = other && OTHER_ANSWERS[other];
  const problem =
    kind === 'watch'
      ? clientProblem(client)
      : !MODEL_NAME.test(model) && 'Enter a model’s name, such as claude-opus-5.';
  // A store that cannot be opened is told before any step is taken.
  const { data: last, error: storeError } = useReply('lastRun', undefined);
  const starting = useAction();
  const form = useRef<HTMLFormElement>(null);

  function choose(question: Question): void {
    const isRun = question === 'watch' || question === 'procedure';
    setOther(isRun ? null : question);
    if (isRun) setKind(question);
  }

  return (
    <Page
      title="What do you want to know?"
      hint={answer ? 'It spends nothing.' : problem}
      actions={
        answer ? (
          <Button look="primary" onClick={answer.go}>
            {answer.action}
          </Button>
        ) : (
          <RunButtons
            disabled={Boolean(problem)}
            startAtOnce={() => form.current?.reportValidity() && starting.perform(startRun)}
          />
        )
      }
    >
      <Problem error={starting.error ?? storeError} />
      <div className="columns">
        <div className="stack">
          <Questions value={other ?? kind} onChange={choose} />
          {last && (
            <LastRun run={last} open={() => starting.perform(() => openRun(last.id, 'report'))} />
          )}
        </div>
        <form
          id="setup"
          className="stack"
          ref={form}
          onSubmit={(event) => {
            event.preventDefault();
            beginChecks();
          }}
        >
          {answer ? <Notice>{answer.text}</Notice> : <RunForm />}
        </form>
      </div>
    </Page>
  );
}
