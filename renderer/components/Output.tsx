import { useEffect, useRef, type JSX } from 'react';
import { Scroller } from './content.tsx';

export function Output({ text }: { text: string }): JSX.Element {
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
