import { useState, type JSX } from 'react';
import type { Exportable } from '#shared/fronts/ipc.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { ask, useAction, useReply } from '../state/api.ts';
import { Button } from './Button.tsx';
import { CopyButton } from './CopyButton.tsx';
import { Problem } from './Notice.tsx';
import { Scroller } from './content.tsx';

/** Shows the very text that Copy and Save give. */
export function Export({ document }: { document: Exportable }): JSX.Element {
  // By its key, what was said about saving one document does not stand beside another.
  return <Exporter key={JSON.stringify(document)} document={document} />;
}

function Exporter({ document }: { document: Exportable }): JSX.Element {
  const preview = useReply('preview', document);
  const saving = useAction();
  const [saved, setSaved] = useState<string>();
  const save = (): void =>
    saving.perform(async () => {
      setSaved(undefined);
      setSaved((await ask('save', document))?.name);
    });

  return (
    <div className="stack tight">
      <div className="row">
        <Button look="primary" onClick={save}>
          Save as {FORMATS[document.format].label}…
        </Button>
        <CopyButton text={preview.data} />
        <output className="muted">{saved && `Saved as ${saved}.`}</output>
      </div>
      <Problem error={saving.error ?? preview.error} />
      <Scroller label="Preview" className="preview">
        <pre>{preview.data}</pre>
      </Scroller>
    </div>
  );
}
