import type { JSX } from 'react';
import type { Choices, FileKind } from '#shared/fronts/choices.ts';
import { ask, useAction } from '../state/api.ts';
import { current, update, useFlow } from '../state/flow.ts';
import { Button } from './Button.tsx';
import { Problem } from './Notice.tsx';

interface Props {
  kind: FileKind;
  /** What is used when no file is chosen. */
  otherwise: string;
  /** Gets the choices as they were. */
  onChange?: (earlier: Choices) => void;
}

export function FileChoice({ kind, otherwise, onChange }: Props): JSX.Element {
  const choices = useFlow((flow) => flow.choices);
  const unreadable = choices.unreadable?.[kind];
  const name = (unreadable ?? choices[kind])?.name;
  const isBorrowed = kind === 'adapter' && choices.adapter?.isBorrowed;
  const { perform, error } = useAction();

  function change(request: () => Promise<Choices | null>): void {
    perform(async () => {
      const earlier = current().choices;
      const changed = await request();
      if (!changed) return;
      update({ choices: changed, warning: null });
      onChange?.(earlier);
    });
  }

  return (
    <div className="stack tight">
      <div className="row">
        <Button onClick={() => change(() => ask('chooseFile', kind))}>Choose {kind}…</Button>
        <span className={name ? undefined : 'muted'}>
          {name ?? otherwise}
          {isBorrowed && ', for this run only'}
        </span>
        {unreadable && (
          <Button look="link" onClick={() => change(() => ask('rereadFiles', undefined))}>
            Read it again
          </Button>
        )}
        {name && (
          <Button
            look="link"
            aria-label={`Remove the ${kind}`}
            onClick={() => change(() => ask('forgetFile', kind))}
          >
            Remove
          </Button>
        )}
      </div>
      <Problem error={error ?? unreadable?.problem} />
    </div>
  );
}
