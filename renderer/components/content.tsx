import { useState, type JSX, type ReactNode, type Ref } from 'react';

/** Content that may be larger than its box. It takes the focus, so that keys can scroll it. */
export function Scroller({
  label,
  className = '',
  ref,
  children,
}: {
  label: string;
  className?: string;
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}): JSX.Element {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <section ref={ref} className={`scroller ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Lines({ lines }: { lines: string[] }): JSX.Element {
  return (
    <ul className="lines">
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  );
}

export function Fold({
  title,
  open,
  children,
}: {
  title: ReactNode;
  open?: boolean;
  children: ReactNode;
}): JSX.Element {
  // What was never opened is never made: a watch can have hundreds of logs.
  const [wasOpened, setOpened] = useState(false);
  return (
    <details open={open} onToggle={() => setOpened(true)}>
      <summary>{title}</summary>
      {(open || wasOpened) && <div className="stack">{children}</div>}
    </details>
  );
}
