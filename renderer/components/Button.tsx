import type { ComponentProps, JSX } from 'react';

interface Props extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'spend' | 'danger' | 'link';
}

export function Button({ look = 'plain', onClick, ...rest }: Props): JSX.Element {
  return (
    <button
      type="button"
      className={`button ${look}`}
      // A double click's second half would land on whichever button has taken this one's place.
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    />
  );
}
