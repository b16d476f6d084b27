import type { JSX } from 'react';
import { MODEL_NAME } from '#shared/procedure/match.ts';
import { Button } from '../../components/Button.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useFlow } from '../../state/flow.ts';
import { useProcedure } from '../../state/procedure.ts';
import { beginChecks, setOptions } from '../../state/steps.ts';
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

export function Setup(): JSX.Element {
  const mode = useFlow(({ options }) => options.mode);
  const { model } = useProcedure();
  const isModel = MODEL_NAME.test(model);

  return (
    <Page
      title="Does a rebuilt conversation hit the cache?"
      lead="Three requests tell: one writes the cache, one rebuilds the conversation, one has caching off."
      hint={!isModel && 'Enter a model’s name, such as claude-opus-5.'}
      actions={
        <Button look="primary" type="submit" form="setup" disabled={!isModel}>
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
            legend="Mode"
            look="cards"
            options={MODES}
            value={mode}
            onChange={(chosen) => setOptions({ mode: chosen })}
          />
          <TextField
            label="Model"
            hint={
              mode === 'replay'
                ? 'The recording fixes the model.'
                : 'Any name or alias that Claude Code knows.'
            }
            value={model}
            disabled={mode === 'replay'}
            onChange={(text) => setOptions({ model: text.trim() })}
          />
          <MoreOptions />
        </form>
        <History />
      </div>
    </Page>
  );
}
