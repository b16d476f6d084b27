// The one way to export anything: choose a format, look at it, then save or copy it.
import { useState, type JSX } from 'react';
import type { Exportable } from '#shared/fronts/ipc.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { ask, useAction, useReply } from '../../state/api.ts';
import { Button, type ButtonProps } from '../Button.tsx';
import { CopyButton } from '../CopyButton.tsx';
import { Dialog } from '../Dialog.tsx';
import { Pending, Problem } from '../Notice.tsx';
import { Scroller } from '../content.tsx';
import { Choice } from '../fields.tsx';
import { Preview } from './Preview.tsx';

interface Props {
  /** One for each format that is on offer. The first is chosen to begin with. */
  choices: [Exportable, ...Exportable[]];
  /** What the user should know before they publish it. */
  privacy?: string;
  look?: ButtonProps['look'];
}

const NO_IDENTIFIERS = 'An export holds no account identifiers and no text of your prompts.';

function Exporter(props: Props & { close: () => void }): JSX.Element {
  const { choices, privacy = NO_IDENTIFIERS, close } = props;
  const [format, setFormat] = useState(choices[0].format);
  const chosen = choices.find((one) => one.format === format) ?? choices[0];
  const preview = useReply('preview', chosen);
  const saving = useAction(format);
  const [saved, setSaved] = useState<string>();
  const options = Object.fromEntries(
    choices.map((one) => [
      one.format,
      { label: FORMATS[one.format].label, hint: FORMATS[one.format].use },
    ]),
  );

  function choose(other: Exportable['format']): void {
    setSaved(undefined);
    setFormat(other);
  }

  async function save(): Promise<void> {
    setSaved(undefined);
    setSaved((await ask('save', chosen))?.name);
  }

  return (
    <>
      <div className="export">
        <Choice legend="Format" look="menu" options={options} value={format} onChange={choose} />
        <Scroller key={format} label="Preview" className="preview">
          <Pending {...preview}>Preparing the preview…</Pending>
          {preview.data && <Preview {...preview.data} hasChart={format === 'html'} />}
        </Scroller>
      </div>
      <Problem error={saving.error} />
      <div className="row end">
        <output className="muted">{saved ? `Saved as ${saved}.` : privacy}</output>
        <Button onClick={close}>Close</Button>
        <CopyButton text={preview.data?.text} />
        <Button look="primary" disabled={!preview.data} onClick={() => saving.perform(save)}>
          Save…
        </Button>
      </div>
    </>
  );
}

export function ExportMenu({ look, ...props }: Props): JSX.Element {
  return (
    <Dialog title="Export" isWide opener={{ look, children: 'Export…' }}>
      {(close) => <Exporter {...props} close={close} />}
    </Dialog>
  );
}
