import { ChevronLeft } from 'lucide-react';
import { useEffect, useRef, type JSX, type ReactNode } from 'react';
import { capitalize } from '#shared/base/text.ts';
import { useFlow } from '../state/flow.ts';
import { stepBy } from '../state/navigation.ts';
import { Button } from './Button.tsx';
import { Notice, reveal } from './Notice.tsx';

export interface Parent {
  name: string;
  open: () => void;
}

interface Props {
  title: string;
  lead?: ReactNode;
  /** The screen that this one was reached from. */
  parent?: Parent;
  /** Lesser actions, beside the title. */
  tools?: ReactNode;
  /**
   * Back or Stop. It stands at the far end from the main action, so that a click which was meant
   * for that action never stops what it started.
   */
  exit?: ReactNode;
  /** The main action comes last. */
  actions?: ReactNode;
  /** Why the main action is not available, or what it will do. */
  hint?: string | false | null;
  children: ReactNode;
}

export function BackButton(): JSX.Element {
  return <Button onClick={() => stepBy(-1)}>Back</Button>;
}

export function Page(props: Props): JSX.Element {
  const { title, lead, parent, tools, exit, actions, hint, children } = props;
  const warning = useFlow((flow) => flow.warning);

  const heading = useRef<HTMLHeadingElement>(null);
  // A screen reader starts at the top of each screen, and a held Enter key goes no further.
  useEffect(() => heading.current?.focus(), []);

  return (
    <main>
      <div className="body">
        <div className="stack">
          <div className="heading">
            <div className="row">
              {parent && (
                <Button look="quiet" aria-label={`Back to ${parent.name}`} onClick={parent.open}>
                  <ChevronLeft className="icon" />
                  {capitalize(parent.name)}
                </Button>
              )}
              <h1 ref={heading} tabIndex={-1}>
                {title}
              </h1>
              {tools}
            </div>
            {lead && <p className="muted">{lead}</p>}
          </div>
          {warning && (
            <div role="alert" key={warning} ref={reveal}>
              <Notice tone="warning">{warning}</Notice>
            </div>
          )}
          {children}
        </div>
      </div>
      {(exit || actions) && (
        <div className="actions">
          {exit}
          <output className="muted">{hint}</output>
          {actions}
        </div>
      )}
    </main>
  );
}
