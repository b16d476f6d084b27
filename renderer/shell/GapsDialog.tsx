import { useId, useState, type JSX } from 'react';
import { Button } from '../components/Button.tsx';
import { Problem } from '../components/Notice.tsx';
import { TextArea } from '../components/fields.tsx';
import { ask, useAction } from '../state/api.ts';
import type { GapsRequest } from '../state/flow.ts';

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

/** Asks for what scrubbing removed from a stored spec, which would not run without it. */
export function GapsDialog({ result, gaps, close }: GapsRequest): JSX.Element {
  const [filled, setFilled] = useState(gaps);
  const { perform, error } = useAction(filled);
  const id = useId();
  const submit = (): void =>
    perform(async () => {
      await ask('fillGaps', { result, gaps: filled });
      close(true);
    });
  return (
    <dialog ref={showModal} aria-labelledby={id} onClose={() => close(false)}>
      <div className="stack">
        <h2 id={id}>Fill in what was not stored</h2>
        <p>
          Anything that could be a secret or an identifier was removed before this command was
          stored. To run it again, complete each text below. What you type is kept only until you
          close this window.
        </p>
        {filled.map(({ label, text }, index) => (
          <TextArea
            key={label}
            label={label}
            rows={2}
            value={text}
            onChange={(typed) => setFilled(filled.with(index, { label, text: typed }))}
          />
        ))}
        <Problem error={error} />
        <div className="row end">
          <Button onClick={() => close(false)}>Cancel</Button>
          <Button look="primary" onClick={submit}>
            Continue
          </Button>
        </div>
      </div>
    </dialog>
  );
}
