import { useEffect, useRef, type JSX, type ReactNode } from 'react';
import { useFlow } from '../state/flow.ts';
import { stepBy } from '../state/navigation.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

interface Props {
  title: string;
  lead?: ReactNode;
  /** Whether it is a step with one before it. */
  hasBack?: boolean;
  /** The main action comes last. */
  actions?: ReactNode;
  /** Why the main action is not available, or what it will do. */
  hint?: string | false | null;
  children: ReactNode;
}

export function Page({ title, lead, hasBack, actions, hint, children }: Props): JSX.Element {
  const warning = useFlow((flow) => flow.warning);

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

          {children}
        </div>
      </div>
      {actions && (
        <div className="actions">
          {hasBack && <Button onClick={() => stepBy(-1)}>Back</Button>}
          <output className="muted">{hint}</output>
          {actions}
        </div>
      )}
    </main>
  );
}
