import { useState, type JSX } from 'react';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Problem, Waiting } from '../../components/Notice.tsx';
import { TextArea } from '../../components/fields.tsx';
import { ask, useAction } from '../../state/api.ts';

export function Annotate({ report: { id, note: stored } }: { report: Report }): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const { perform, error, isBusy } = useAction();
  const note = draft ?? stored;

  async function save(): Promise<void> {
    await ask('annotateRun', { id, note });
    setDraft(undefined);
  }

  return (
    <Dialog
      title={`Note on run ${id}`}
      opener={{ children: stored ? 'Edit the note…' : 'Add a note…' }}
    >
      {(close) => (
        <>
          <TextArea
            label="Note"
            hint="It goes into the report. Identifiers are removed first."
            rows={4}
            value={note}
            onChange={setDraft}
          />
          {isBusy && <Waiting>Saving…</Waiting>}
          <Problem error={error} />
          <div className="row end">
            <Button onClick={close}>Cancel</Button>
            <Button look="primary" onClick={() => perform(() => save().then(close))}>
              Save note
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
