import { useState, type JSX } from 'react';
import { OLD_PASTE, describeLeftOut, describeUsed } from '#shared/plan-usage/describe.ts';
import {
  windowLabel,
  type Destination,
  type Reading,
  type StoredReading,
} from '#shared/plan-usage/reading.ts';
import { formatLocal } from '#shared/base/time.ts';
import { ask, useAction, useReply } from '../../state/api.ts';
import type { Draft } from '../../state/drafts.ts';
import { setDraft, update, useFlow, whileSaving } from '../../state/flow.ts';
import { Button } from '../Button.tsx';
import { Dialog } from '../Dialog.tsx';
import { Form } from '../Form.tsx';
import { Notice, Problem, Waiting } from '../Notice.tsx';
import { Lines } from '../content.tsx';
import { Choice, TextArea, TextField } from '../fields.tsx';
import { TypedWindows } from './TypedWindows.tsx';
import { draftOf, editsOf } from './draft.ts';

const WAYS = { type: { label: 'Type' }, paste: { label: 'Paste' } };

export function windowLines({ windows }: Reading): string[] {
  return windows.map(
    ({ id, used_percent, resets_at }) =>
      `${windowLabel(id)}: ${describeUsed(used_percent)}, ${resets_at ? `resets ${formatLocal(resets_at)}` : 'no reset time'}`,
  );
}

interface Props {
  /** Names the form for its submit button, and its draft. */
  id: string;
  destination: Destination;
  corrects?: StoredReading;
  onSaved?: (reading: StoredReading) => void;
}

type FieldsProps = Props & { draft: Draft; onEdit: (draft: Draft | undefined) => void };

function Fields({ id, destination, corrects, onSaved, draft, onEdit }: FieldsProps): JSX.Element {
  const edit = (changed: Partial<Draft>): void => onEdit({ ...draft, ...changed });
  const { way, typed, paste, note } = draft;
  const entry = way === 'paste' ? { paste } : { typed: editsOf(typed, corrects) };
  const parsed = useReply('parseReading', { entry, destination }, true);
  const saving = useAction(draft);

  async function save(): Promise<void> {
    const { saved, warning } = await whileSaving(ask('saveReading', { entry, destination, note }));
    onEdit(undefined);
    onSaved?.(saved);
    update({ warning });
  }

  // A half-typed time is not wrong yet, but a paste is whole.
  const pasteError = way === 'paste' && paste.trim() ? parsed.error : undefined;
  return (
    <Form id={id} onSubmit={() => saving.perform(save)}>
      <Choice
        legend="How to enter the reading"
        look="switch"
        options={WAYS}
        value={way}
        onChange={(chosen) => edit({ way: chosen })}
      />
      {way === 'type' ? (
        <TypedWindows typed={typed} onChange={(windows) => edit({ typed: windows })} />
      ) : (
        <TextArea
          label="The text of Settings > Usage, or of /usage"
          rows={5}
          value={paste}
          onChange={(text) => edit({ paste: text })}
        />
      )}
      {parsed.data && (
        <Notice tone={parsed.data.stale ? 'warning' : 'neutral'}>
          <strong>This will be saved:</strong>
          <Lines lines={windowLines(parsed.data)} />
          {parsed.data.stale && <p>{OLD_PASTE}</p>}
          {parsed.data.left_out.length > 0 && (
            <small>{describeLeftOut(parsed.data.left_out)}</small>
          )}
        </Notice>
      )}
      <TextField
        label="Note"
        hint="Optional. Account identifiers are removed before the note is stored."
        value={note}
        onChange={(text) => edit({ note: text })}
      />
      {saving.isBusy && <Waiting>Saving…</Waiting>}
      <Problem error={pasteError ?? saving.error} />
    </Form>
  );
}

/** On a screen, what was typed outlives a look at another one. */
export function ReadingForm(props: Props): JSX.Element {
  const draft = useFlow(({ drafts }) => drafts[props.id]) ?? draftOf();
  return <Fields {...props} draft={draft} onEdit={(edited) => setDraft(props.id, edited)} />;
}

/** In a dialog, it goes when the dialog closes. */
function DialogForm({ close, onSaved, ...form }: Props & { close: () => void }): JSX.Element {
  const [draft, onEdit] = useState<Draft>();
  const isSaving = useFlow((flow) => flow.isSaving);
  return (
    <>
      <Fields
        {...form}
        draft={draft ?? draftOf(form.corrects)}
        onEdit={onEdit}
        onSaved={(reading) => {
          close();
          onSaved?.(reading);
        }}
      />
      <div className="row end">
        <Button disabled={isSaving} onClick={close}>
          Cancel
        </Button>
        <Button look="primary" type="submit" form={form.id}>
          Save reading
        </Button>
      </div>
    </>
  );
}

type DialogProps = Props & Pick<Parameters<typeof Dialog>[0], 'title' | 'opener'>;

export function ReadingDialog({ title, opener, ...form }: DialogProps): JSX.Element {
  return (
    <Dialog title={title} opener={opener}>
      {(close) => <DialogForm {...form} close={close} />}
    </Dialog>
  );
}
