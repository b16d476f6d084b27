import type { ComponentProps, JSX } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'spend' | 'danger' | 'link' | 'quiet';
}

export function Button({ look = 'plain', ...rest }: ButtonProps): JSX.Element {
  return <button type="button" className={`button ${look}`} {...rest} />;
}
