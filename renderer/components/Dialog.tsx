import { Trash2 } from 'lucide-react';
import { useId, useState, type JSX, type ReactNode } from 'react';
import { useAction } from '../state/api.ts';
import { current } from '../state/flow.ts';
import { Button, type ButtonProps } from './Button.tsx';
import { Problem } from './Notice.tsx';

interface Props {
  title: string;
  /** The button that opens it. */
  opener: Omit<ButtonProps, 'onClick'>;
  isWide?: boolean;
  /** Made anew each time that it opens. */
  children: (close: () => void) => ReactNode;
}

/** A modal dialog with its button. The browser traps the focus, and gives it back on closing. */
export function Dialog({ title, opener, isWide, children }: Props): JSX.Element {
  const [element, setElement] = useState<HTMLDialogElement | null>(null);
  const [isOpen, setOpen] = useState(false);
  const id = useId();

  function show(dialog: HTMLDialogElement | null): void {
    if (!dialog || dialog === element) return;
    dialog.showModal();
    setElement(dialog);
  }

  function close(): void {
    element?.close();
    setOpen(false);
  }

  return (
    <>
      <Button {...opener} onClick={() => setOpen(true)} />
      {isOpen && (
        <dialog
          ref={show}
          className={isWide ? 'wide' : undefined}
          aria-labelledby={id}
          // React also passes on the closing of a dialog within this one.
          onClose={({ target, currentTarget }) => target === currentTarget && setOpen(false)}
          // A save that has begun cannot be taken back.
          onCancel={(event) => current().isSaving && event.preventDefault()}
        >
          <div className="stack">
            <h2 id={id}>{title}</h2>
            {children(close)}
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

/** Without a label, it is an icon at the end of a row. */
export function DeleteButton({ label, ...props }: DeleteProps & { label?: string }): JSX.Element {
  const name = `Delete ${props.what}`;
  const bin = {
    look: 'quiet',
    children: <Trash2 className="icon" />,
    title: name,
    'aria-label': name,
  } as const;
  return (
    <Dialog title={`Delete ${props.what}?`} opener={label ? { children: label } : bin}>
      {(close) => <Confirmation {...props} close={close} />}
    </Dialog>
  );
}
