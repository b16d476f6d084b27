import type { JSX } from 'react';
import type { Choices, FileKind } from '#shared/fronts/ipc.ts';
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
  const chosen = useFlow(({ choices }) => choices[kind]);
  const { perform, error } = useAction();
  const change = (request: 'chooseFile' | 'forgetFile'): void =>
    perform(async () => {
      const [earlier, choices] = [current().choices, await ask(request, kind)];
      if (!choices) return;
      update({ choices });
      onChange?.(earlier);
    });

  return (
    <div className="stack tight">
      <div className="row">
        <Button onClick={() => change('chooseFile')}>Choose {kind}…</Button>
        <span className={chosen ? undefined : 'muted'}>{chosen?.name ?? otherwise}</span>
        {chosen && (
          <Button
            look="link"
            aria-label={`Forget the ${kind}`}
            onClick={() => change('forgetFile')}
          >
            Forget
          </Button>
        )}
      </div>
      <Problem error={error} />
    </div>
  );
}
