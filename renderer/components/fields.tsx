import { useId, type ComponentProps, type JSX, type ReactNode } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
  children: (link: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type Editable<Tag extends 'input' | 'textarea'> = Labelled &
  Omit<ComponentProps<Tag>, 'onChange'> & { onChange: (text: string) => void };

export function TextField({ label, hint, onChange, ...rest }: Editable<'input'>): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(link) => <input {...link} {...rest} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

export function TextArea({ label, hint, onChange, ...rest }: Editable<'textarea'>): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(link) => <textarea {...link} {...rest} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

interface TickProps extends Labelled {
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** Makes it a radio button of that group. */
  group?: string;
}

export function Tick({ label, hint, checked, onChange, group }: TickProps): JSX.Element {
  const id = useId();
  return (
    <label className="tick">
      <input
        type={group ? 'radio' : 'checkbox'}
        name={group}
        checked={checked}
        aria-labelledby={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={({ target }) => onChange(target.checked)}
      />
      <span id={id}>{label}</span>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </label>
  );
}

interface ChoiceProps<Value extends string> {
  legend: string;
  /** Cards and a menu explain each option; a switch only names them. */
  look: 'cards' | 'menu' | 'switch';
  options: Partial<Record<Value, Labelled>>;
  value: Value | null;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({
  legend,
  look,
  options,
  value,
  onChange,
}: ChoiceProps<Value>): JSX.Element {
  const group = useId();
  return (
    <fieldset className={look}>
      <legend className={look === 'cards' ? undefined : 'unseen'}>{legend}</legend>
      {(Object.entries(options) as [Value, Labelled][]).map(([option, { label, hint }]) => (
        <Tick
          key={option}
          {...{ label, hint, group }}
          checked={option === value}
          onChange={() => onChange(option)}
        />
      ))}
    </fieldset>
  );
}
