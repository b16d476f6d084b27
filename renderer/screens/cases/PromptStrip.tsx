import type { JSX } from 'react';
import type { BlockDiff } from '#shared/cache/block-diff.ts';
import { plural } from '#shared/base/figures.ts';
import { describeExtraRequests, describePrompt } from '#shared/report/describe-cases.ts';
import type { CaseReport, Report } from '#shared/report/schema.ts';
import { Diff } from '../../components/Diff.tsx';

interface Props {
  name: string;
  mode: Report['mode'];
  prompt: NonNullable<CaseReport['prompt']>;
  diff?: BlockDiff | null;
}

export function PromptStrip({ name, mode, prompt, diff }: Props): JSX.Element {
  return (
    <div className="stack tight">
      <strong>{name}</strong>
      <div className="strip" aria-hidden="true">
        {prompt.blocks.map(({ role, characters, fate, marked }, index) => (
          <i
            key={index}
            className={[fate, marked && 'mark', index === prompt.first_difference && 'differs']
              .filter(Boolean)
              .join(' ')}
            // By its root, so that a one-line block still shows beside the system prompt.
            style={{ flexGrow: Math.sqrt(characters) }}
            title={`Block ${index}: ${role}, ${plural(characters, 'character')}, ${fate} in the simulator`}
          />
        ))}
      </div>
      <small>
        {describePrompt(prompt, mode)}. Extra requests: {describeExtraRequests(prompt)}.
      </small>
      {diff && <Diff diff={diff} from="the request before" to={name} />}
    </div>
  );
}
