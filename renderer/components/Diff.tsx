import type { JSX } from 'react';
import type { DiffBlock } from '#shared/document/blocks.ts';
import { DIFF_TAGS, diffHeading } from '#shared/document/diff.ts';

export function Diff(block: Omit<DiffBlock, 'kind'>): JSX.Element {
  const { diff, from, to } = block;
  return (
    <figure className={`diff ${diff.kind}`}>
      <figcaption className="row apart">
        {diffHeading(block)}
        {diff.kind === 'changed' && (
          <span>
            <del>only in {from}</del> <ins>only in {to}</ins>
          </span>
        )}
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
