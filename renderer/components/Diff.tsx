import type { JSX } from 'react';
import { describeDiff, type BlockDiff } from '#shared/cache/block-diff.ts';
import { DIFF_TAGS } from '#shared/document/diff.ts';

export function Diff({
  diff,
  from,
  to,
}: {
  diff: BlockDiff;
  from: string;
  to: string;
}): JSX.Element {
  return (
    <figure className="diff">
      <figcaption>
        {describeDiff(diff)}: <del>only in {from}</del> <ins>only in {to}</ins>
      </figcaption>
      <pre>
        {diff.parts.map(({ change, text }, index) => {
          const Tag = DIFF_TAGS[change];
          return <Tag key={index}>{text}</Tag>;
        })}
      </pre>
    </figure>
  );
}
