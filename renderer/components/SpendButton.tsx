import { useEffect, useState, type JSX } from 'react';
import { Button, type ButtonProps } from './Button.tsx';

const ARMING_MS = 800;

/**
 * It appears where the previous step's button was. It waits a moment, so that a second click on
 * that button cannot spend before the user has seen what will be sent.
 */
export function SpendButton(props: ButtonProps): JSX.Element {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, ARMING_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return <Button {...props} look="spend" disabled={!isArmed} />;
}
