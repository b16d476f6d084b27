import type { JSX } from 'react';
import { describeExtraRequests, describePrompt } from '#shared/report/describe.ts';
import type { CaseReport } from '#shared/report/schema.ts';
import type { BlockDiff } from '#shared/run/block-diff.ts';
import { plural } from '#shared/text.ts';

const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;

interface Props {
  name: string;
  prompt: NonNullable<CaseReport['prompt']>;
  diff?: BlockDiff | null;
}

export function PromptStrip({ name, prompt, diff }: Props): JSX.Element {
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
            title={`Block ${index}: ${role}, ${plural(characters, 'character')}, ${fate}`}
          />
        ))}
      </div>
      <small>
        {describePrompt(prompt)}. Extra requests: {describeExtraRequests(prompt)}.
      </small>
      {diff && (
        <figure className="diff">
          <figcaption>
            Block {diff.position}: <del>only in {prompt.baseline}</del> <ins>only in {name}</ins>
          </figcaption>
          <pre>
            {diff.parts.map(({ change, text }, index) => {
              const Tag = TAGS[change];
              return <Tag key={index}>{text}</Tag>;
            })}
          </pre>
        </figure>
      )}
    </div>
  );
}
