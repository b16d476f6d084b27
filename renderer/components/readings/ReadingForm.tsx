import type { JSX } from 'react';
import { formatPercent, windowLabel } from '#shared/plan-usage/describe.ts';
import type { Destination, Reading, StoredReading } from '#shared/plan-usage/reading.ts';
import { ask, useAction, useQuery } from '../../state/api.ts';
import { useDrafts, type Draft } from '../../state/drafts.ts';
import { update } from '../../state/flow.ts';
import { Button } from '../Button.tsx';
import { Dialog } from '../Dialog.tsx';
import { Notice, Problem, Waiting } from '../Notice.tsx';
import { Lines } from '../content.tsx';
import { Choice, TextArea, TextField } from '../fields.tsx';
import { formatLocal } from '../time.ts';
import { TypedWindows } from './TypedWindows.tsx';
import { draftOf } from './draft.ts';

const WAYS = { type: { label: 'Type' }, paste: { label: 'Paste' } };

export function windowLines({ windows }: Reading): string[] {
  return windows.map(
    ({ id, used_percent, resets_at }) =>
      `${windowLabel(id)}: ${formatPercent(used_percent)} used, resets ${resets_at ? formatLocal(resets_at) : 'unknown'}`,
  );
}

interface Props {
  /** Names the form for its submit button, and its draft. */
  id: string;
  destination: Destination;
  corrects?: StoredReading;
  onSaved?: (reading: StoredReading) => void;
}

export function ReadingForm({ id, destination, corrects, onSaved }: Props): JSX.Element {
  const draft = useDrafts((drafts) => drafts[id]) ?? draftOf(corrects);
  const edit = (changed: Partial<Draft>): void =>
    useDrafts.setState({ [id]: { ...draft, ...changed } });
  const { way, typed, paste, note } = draft;
  const entry = way === 'paste' ? { paste } : { typed };
  const parsed = useQuery('parseReading', { entry, destination });
  const saving = useAction();

  async function save(): Promise<void> {
    update({ isSaving: true });
    const saved = await ask('saveReading', { entry, destination, note }).finally(() =>
      update({ isSaving: false }),
    );
    useDrafts.setState({ [id]: undefined });
    onSaved?.(saved);
  }

  // A half-typed time is not wrong yet, but a paste is whole.
  const pasteError = way === 'paste' && paste.trim() ? parsed.error : undefined;
  return (
    <form
      id={id}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        saving.perform(save);
      }}
    >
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
        <Notice>
          <strong>This will be saved{parsed.data.stale && ', marked as an old display'}:</strong>
          <Lines lines={windowLines(parsed.data)} />
        </Notice>
      )}
      <TextField
        label="Note"
        hint="Optional. Identifiers are removed before it is stored."
        value={note}
        onChange={(text) => edit({ note: text })}
      />
      {saving.isBusy && <Waiting>Saving…</Waiting>}
      <Problem error={pasteError ?? saving.error} />
    </form>
  );
}

type DialogProps = Props & Pick<Parameters<typeof Dialog>[0], 'title' | 'opener'>;

export function ReadingDialog({ title, opener, onSaved, ...form }: DialogProps): JSX.Element {
  return (
    <Dialog title={title} opener={opener}>
      {(close) => (
        <>
          <ReadingForm
            {...form}
            onSaved={(reading) => {
              close();
              onSaved?.(reading);
            }}
          />
          <div className="row end">
            <Button onClick={close}>Cancel</Button>
            <Button look="primary" type="submit" form={form.id}>
              Save reading
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
