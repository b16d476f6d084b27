import type { JSX, ReactNode } from 'react';
import type { Tone } from '#shared/document/tone.ts';
import type { Reason } from '#shared/messages/fault.ts';
import type { Query } from '../state/api.ts';
import { CopyButton } from './CopyButton.tsx';
import { Icon } from './Status.tsx';

export function Notice({
  tone = 'neutral',
  children,
}: {
  tone?: Tone;
  children: ReactNode;
}): JSX.Element {
  return (
    <div className={`notice ${tone}`}>
      {tone !== 'neutral' && <Icon tone={tone} />}
      <div className="stack tight">{children}</div>
    </div>
  );
}

/** A form's problem stands at its end, which in a small window is out of sight. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Problem({ error }: { error?: string }): JSX.Element | null {
  if (!error) return null;
  return (
    <div role="alert" key={error} ref={reveal}>
      <Notice tone="bad">{error}</Notice>
    </div>
  );
}

export function Waiting({ children }: { children: ReactNode }): JSX.Element {
  return (
    <output className="status muted">
      <Icon tone="busy" />
      {children}
    </output>
  );
}

/** Stands in for a query's answer while it is on its way, or if it has failed. */
export function Pending({
  data,
  error,
  children,
}: Query<unknown> & { children: ReactNode }): JSX.Element {
  return data || error ? <Problem error={error} /> : <Waiting>{children}</Waiting>;
}

export function Command({ code }: { code: string }): JSX.Element {
  return (
    <div className="command">
      <code>{code}</code>
      <CopyButton text={code} />
    </div>
  );
}

/** What went wrong, what to do, and the command that does it. */
export function Remedy({ message, command }: Pick<Reason, 'message' | 'command'>): JSX.Element {
  return (
    <>
      <p>{message}</p>
      {command && <Command code={command} />}
    </>
  );
}
