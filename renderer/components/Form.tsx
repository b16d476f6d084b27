import type { ComponentProps, JSX } from 'react';
import { update } from '../state/flow.ts';

interface Props extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  onSubmit: () => void;
}

/** A warning about what the form held goes as soon as the user changes the form. */
export function Form({ onSubmit, className = 'stack', ...rest }: Props): JSX.Element {
  return (
    <form
      {...rest}
      className={className}
      onChange={() => update({ warning: null })}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
