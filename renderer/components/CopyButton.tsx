import { useState, type JSX } from 'react';
import { ask } from '../state/api.ts';
import { Button } from './Button.tsx';

const CONFIRMATION_MS = 2_000;

export function CopyButton({
  text,
  label = 'Copy',
}: {
  text?: string;
  label?: string;
}): JSX.Element {
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    await ask('copy', text ?? '');
    setCopied(true);
    setTimeout(setCopied, CONFIRMATION_MS, false);
  }

  return (
    <Button disabled={text === undefined} onClick={() => void copy()} aria-live="polite">
      {isCopied ? 'Copied' : label}
    </Button>
  );
}
