import { Wrench } from 'lucide-react';
import { Fragment, type JSX } from 'react';
import { cardTitle, type FindingBlock } from '#shared/document/blocks.ts';
import { Diff } from './Diff.tsx';
import { Command } from './Notice.tsx';
import { CellContent, type TableActions } from './Table.tsx';

type Props = { finding: FindingBlock } & TableActions;

function Places({ finding: { places }, onOpen }: Props): JSX.Element | null {
  if (!places) return null;
  return (
    <p className="muted">
      {places.label}:{' '}
      {places.links.map((one, index) => (
        <Fragment key={one.link.id}>
          {index > 0 && '; '}
          <CellContent cell={{ kind: 'link', ...one }} onOpen={onOpen} />
        </Fragment>
      ))}
      {places.more > 0 && `; and ${places.more} more`}
    </p>
  );
}

/** A card: what happened and what it costs, where the prompts differ, and the fix. */
export function Finding({ finding, onOpen }: Props): JSX.Element {
  const { cause, outlook, difference, remedy, snippets = [] } = finding;
  return (
    <article className="finding">
      <div className="stack tight">
        <h3>{cardTitle(finding)}</h3>
        <p>{cause}</p>
        {outlook && <p className="muted">{outlook}</p>}
        <Places finding={finding} onOpen={onOpen} />
        {difference?.kind === 'diff' && <Diff {...difference} />}
        {difference?.kind === 'paragraph' && <p className="muted">{difference.text}</p>}
      </div>
      <div className="fix">
        <Wrench className="icon" />
        <div className="stack tight">
          <p>
            <strong>Fix:</strong> {remedy}
          </p>
          {snippets.map(({ code }) => (
            <Command key={code} code={code} />
          ))}
        </div>
      </div>
    </article>
  );
}
