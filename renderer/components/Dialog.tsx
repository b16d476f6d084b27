import { useId, useState, type JSX, type ReactNode } from 'react';
import { useAction } from '../state/api.ts';
import { current } from '../state/flow.ts';
import { Button } from './Button.tsx';
import { Problem } from './Notice.tsx';

interface Props {
  title: string;
  /** The button that opens it. */
  opener: Pick<Parameters<typeof Button>[0], 'children' | 'look' | 'aria-label' | 'disabled'>;
  /** Made anew each time that it opens. */
  children: (close: () => void) => ReactNode;
}

/** A modal dialog with its button. The browser traps the focus, and gives it back on closing. */
export function Dialog({ title, opener, children }: Props): JSX.Element {
  const [element, setElement] = useState<HTMLDialogElement | null>(null);
  const [isOpen, setOpen] = useState(false);
  const id = useId();

  function show(dialog: HTMLDialogElement | null): void {
    if (!dialog || dialog === element) return;
    dialog.showModal();
    setElement(dialog);
  }

  return (
    <>
      <Button {...opener} onClick={() => setOpen(true)} />
      {isOpen && (
        <dialog
          ref={show}
          aria-labelledby={id}
          onClose={() => setOpen(false)}
          // A save that has begun cannot be taken back.
          onCancel={(event) => current().isSaving && event.preventDefault()}
        >
          <div className="stack">
            <h2 id={id}>{title}</h2>
            {children(() => element?.close())}
          </div>
        </dialog>
      )}
    </>
  );
}

interface DeleteProps {
  what: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

function Confirmation({
  consequence,
  remove,
  close,
}: DeleteProps & { close: () => void }): JSX.Element {
  const { perform, error } = useAction();
  return (
    <>
      <p>{consequence} This cannot be undone.</p>
      <Problem error={error} />
      <div className="row end">
        <Button onClick={close}>Keep it</Button>
        <Button look="danger" onClick={() => perform(() => remove().then(close))}>
          Delete
        </Button>
      </div>
    </>
  );
}

export function DeleteButton({ label, ...props }: DeleteProps & { label?: string }): JSX.Element {
  return (
    <Dialog
      title={`Delete ${props.what}?`}
      opener={{
        look: 'link',
        children: label ?? 'Delete…',
        'aria-label': label ?? `Delete ${props.what}`,
      }}
    >
      {(close) => <Confirmation {...props} close={close} />}
    </Dialog>
  );
}
