import { useEffect, useRef, type JSX } from 'react';
import { Fold, Scroller } from './content.tsx';

function Log({ text }: { text: string }): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    if (text) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [text]);
  return (
    <Scroller label="Output" className="log output" ref={scroller}>
      <pre>{text}</pre>
    </Scroller>
  );
}

export function ClientOutput(props: { text?: string; isOpen: boolean }): JSX.Element | null {
  if (!props.text) return null;
  return (
    <Fold title="Your client’s output" open={props.isOpen}>
      <Log text={props.text} />
    </Fold>
  );
}
