import type { JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { isBlank } from '../../components/readings/draft.ts';
import { setDraft, useFlow } from '../../state/flow.ts';

/** Skips a reading, and asks first if the user has begun to enter it. */
export function SkipButton({ form, onSkip }: { form: string; onSkip: () => void }): JSX.Element {
  const draft = useFlow(({ drafts }) => drafts[form]);
  if (!draft || isBlank(draft)) return <Button onClick={onSkip}>Skip</Button>;

  function discard(): void {
    setDraft(form, undefined);
    onSkip();
  }

  return (
    <Dialog title="Skip this reading?" opener={{ children: 'Skip' }}>
      {(close) => (
        <>
          <p>What you have entered is not saved yet. If you skip, it is discarded.</p>
          <div className="row end">
            <Button onClick={close}>Keep editing</Button>
            <Button look="danger" onClick={discard}>
              Discard and skip
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
