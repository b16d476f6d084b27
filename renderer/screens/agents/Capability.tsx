import type { JSX } from 'react';
import { Field } from '../../components/fields.tsx';

interface Props {
  value: boolean | undefined;
  onChange: (reportsTokenUsage: boolean | undefined) => void;
}

export function Capability({ value, onChange }: Props): JSX.Element {
  return (
    <Field
      label="Can it report token usage?"
      hint="If a probe sees token counts, the answer is yes. Choose No only if you know that this agent never reports them."
    >
      {(link) => (
        <select
          {...link}
          value={String(value ?? '')}
          onChange={({ target }) => onChange(target.value ? target.value === 'true' : undefined)}
        >
          <option value="">Not declared</option>
          <option value="true">Yes</option>
          <option value="false">No</option>
        </select>
      )}
    </Field>
  );
}
