import type { JSX, ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { Choice } from '../../components/fields.tsx';
import { update, useFlow } from '../../state/flow.ts';
import { importConversations, setKind } from '../../state/moves.ts';

const KINDS = {
  watch: {
    label: 'My own client',
    hint: 'Does it hit the cache, and why not? Free, unless you choose live.',
  },
  procedure: {
    label: 'The three cases',
    hint: 'Does this adapter keep the cache of a rebuilt conversation? Free, unless you choose live.',
  },
};

export function Questions({ children }: { children: ReactNode }): JSX.Element {
  return (
    <div className="stack">
      <Choice
        legend="Qualify"
        look="cards"
        options={KINDS}
        value={useFlow(({ kind }) => kind)}
        onChange={setKind}
      />
      <p className="question">
        <Button look="link" onClick={() => update({ screen: 'releases', warning: null })}>
          Compare releases
        </Button>
        <small>Which release broke the cache? Free.</small>
      </p>
      <p className="question">
        <Button look="link" onClick={() => void importConversations()}>
          Import conversations…
        </Button>
        <small>Where did a past conversation lose it? Free.</small>
      </p>
      {children}
    </div>
  );
}
