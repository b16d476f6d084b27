import type { JSX } from 'react';
import { MODEL_NAME } from '#shared/procedure/match.ts';
import { Button } from '../../components/Button.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useFlow } from '../../state/flow.ts';
import { useProcedure } from '../../state/procedure.ts';
import { beginChecks, setKind, setOptions } from '../../state/steps.ts';
import { ClientFields, clientProblem } from './ClientFields.tsx';
import { History } from './History.tsx';
import { MoreOptions } from './MoreOptions.tsx';

const MODES = {
  rehearsal: { label: 'Rehearsal', hint: 'Free. Your real adapter talks to a local simulator.' },
  live: {
    label: 'Live',
    hint: 'Spends allowance. Your login, the real service.',
  },
  replay: { label: 'Replay', hint: 'Free. Plays a recording, with no adapter or login.' },
};

const { replay: _, ...WATCH_MODES } = MODES;

export const KINDS = {
  procedure: {
    label: 'The three cases',
    title: 'Does a rebuilt conversation hit the cache?',
    lead: 'Three requests tell: one writes the cache, one rebuilds the conversation, one has caching off.',
  },
  watch: {
    label: 'My own client',
    title: 'Does your client hit the cache?',
    lead: 'A relay stands in for the adapter, so your client runs as it is. Each miss gets a cause and a remedy.',
  },
};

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
  return (
    <Page
      title={KINDS[kind].title}
      lead={KINDS[kind].lead}
      hint={problem}
      actions={
        <Button look="primary" type="submit" form="setup" disabled={Boolean(problem)}>
          Check prerequisites
        </Button>
      }
    >
      <div className="columns">
        <form
          id="setup"
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            beginChecks();
          }}
        >
          <Choice
            legend="What to qualify"
            look="switch"
            options={KINDS}
            value={kind}
            onChange={setKind}
          />
          <Choice
            legend="Mode"
            look="cards"
            options={kind === 'watch' ? WATCH_MODES : MODES}
            value={options.mode}
            onChange={(mode) => setOptions({ mode })}
          />
          {kind === 'watch' ? <ClientFields /> : <ProcedureFields />}
        </form>
        <History />
      </div>
    </Page>
  );
}
