import { useEffect, useRef, type JSX, type ReactNode } from 'react';
import { useFlow, useIsRunning } from '../state/flow.ts';
import { Button } from './Button.tsx';
import { Notice, Waiting } from './Notice.tsx';

interface Props {
  title: string;
  lead?: ReactNode;
  back?: () => void;
  /** The main action comes last. */
  actions?: ReactNode;
  /** Why the main action is not available, or what it will do. */
  hint?: string | false | null;
  children: ReactNode;
}

export function Page({ title, lead, back, actions, hint, children }: Props): JSX.Element {
  const warning = useFlow((flow) => flow.warning);
  const isImporting = useIsRunning('import');
  const heading = useRef<HTMLHeadingElement>(null);
  // A screen reader starts at the top of each screen, and a held Enter key goes no further.
  useEffect(() => heading.current?.focus(), []);

  return (
    <main>
      <div className="body">
        <div className="stack">
          <div className="stack tight">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {lead && <p className="muted">{lead}</p>}
          </div>
          {warning && (
            <div role="alert">
              <Notice tone="warning">{warning}</Notice>
            </div>
          )}
          {isImporting && <Waiting>Importing…</Waiting>}
          {children}
        </div>
      </div>
      {actions && (
        <div className="actions">
          {back && <Button onClick={back}>Back</Button>}
          <output className="muted">{hint}</output>
          {actions}
        </div>
      )}
    </main>
  );
}
