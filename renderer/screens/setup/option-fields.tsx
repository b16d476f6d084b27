import { useState, type JSX } from 'react';
import { PINNED } from '#shared/base/pin.ts';
import { TextField, Tick } from '../../components/fields.tsx';
import { useFlow } from '../../state/flow.ts';
import { setOptions } from '../../state/form.ts';

interface NumberProps {
  label: string;
  hint?: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

/** The form does not submit while a number is out of range, so such a number is never passed on. */
export function WholeNumber({ value, onChange, ...rest }: NumberProps): JSX.Element {
  // What was typed stands only as long as the value that it left.
  const [typed, setTyped] = useState({ text: String(value), value });
  return (
    <TextField
      {...rest}
      type="number"
      required
      value={typed.value === value ? typed.text : value}
      onInvalid={({ currentTarget }) => currentTarget.closest('details')?.setAttribute('open', '')}
      onChange={(text) => {
        const number = Number(text);
        const isValid =
          text !== '' && Number.isInteger(number) && number >= rest.min && number <= rest.max;
        setTyped({ text, value: isValid ? number : value });
        if (isValid) onChange(number);
      }}
    />
  );
}

export function CandidateTick(): JSX.Element {
  return (
    <Tick
      label="Accept any version"
      hint={`Live runs are otherwise limited to adapter ${PINNED.adapter} with Claude Code ${PINNED.claude_code}.`}
      checked={useFlow(({ options }) => options.candidate)}
      onChange={(candidate) => setOptions({ candidate })}
    />
  );
}

export function MinReuse(): JSX.Element {
  const reuse = useFlow(({ options }) => options.min_reuse);
  return (
    <WholeNumber
      label="Reuse needed (%)"
      hint="Reading less is a miss."
      min={0}
      max={100}
      value={Math.round(reuse * 100)}
      onChange={(percent) => setOptions({ min_reuse: percent / 100 })}
    />
  );
}
