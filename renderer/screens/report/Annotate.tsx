import { useState, type JSX } from 'react';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Problem, Waiting } from '../../components/Notice.tsx';
import { TextArea } from '../../components/fields.tsx';
import { ask, useAction } from '../../state/api.ts';
import { update, whileSaving } from '../../state/flow.ts';

function NoteForm({ report, close }: { report: Report; close: () => void }): JSX.Element {
  const [note, setNote] = useState(report.note);
  const { perform, error, isBusy } = useAction(note);

  async function save(): Promise<void> {
    const { warning } = await whileSaving(ask('annotateRun', { id: report.id, note }));
    update({ warning });
    close();
  }

  return (
    <>
      <TextArea
        label="Note"
        hint="It goes into the report. Account identifiers are removed first."
        rows={4}
        value={note}
        onChange={setNote}
      />
      {isBusy && <Waiting>Saving…</Waiting>}
      <Problem error={error} />
      <div className="row end">
        <Button disabled={isBusy} onClick={close}>
          Cancel
        </Button>
        <Button look="primary" onClick={() => perform(save)}>
          Save note
        </Button>
      </div>
    </>
  );
}

export function Annotate({ report }: { report: Report }): JSX.Element {
  return (
    <Dialog
      title={`Note on run ${report.id}`}
      opener={{ look: 'quiet', children: report.note ? 'Edit the note…' : 'Add a note…' }}
    >
      {(close) => <NoteForm report={report} close={close} />}
    </Dialog>
  );
}
