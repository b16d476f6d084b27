// The free runs that would explain this one, or go further.
import type { JSX } from 'react';
import { SUGGESTED_GROWTH } from '#shared/procedure/options.ts';
import { GROWTH_UNTRIED, lacksGrowth } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import type { Options } from '../state/flow.ts';
import { runAgain } from '../state/runs.ts';
import { Button } from './Button.tsx';

type Offer = [text: string, label: string, changed: Partial<Options>];

function offersFor(report: Report): Offer[] {
  const { mode, verdict, reason, continuation, options } = report;
  const hasLost = Boolean(continuation?.lost_read_tokens) || reason?.code === 'history_lost';
  const offers: (Offer | false)[] = [
    mode === 'live' && verdict === 'failed' && [REHEARSAL_OFFER, 'Rehearse this run', {}],
    hasLost &&
      !options.rebuild_context && [
        'Reconstruction lost part of the cache. Claude Code’s own context may be why.',
        'Rehearse with that context rebuilt',
        { rebuild_context: true },
      ],
    lacksGrowth(report) && [GROWTH_UNTRIED, 'Rehearse one', { grow: SUGGESTED_GROWTH }],
  ];
  return report.kind === 'procedure' && verdict !== 'running'
    ? offers.filter((offer) => offer !== false)
    : [];
}

export function Offers({ report }: { report: Report }): JSX.Element[] {
  return offersFor(report).map(([text, label, changed]) => (
    <p key={label}>
      {text}{' '}
      <Button look="link" onClick={() => void runAgain(report, { ...changed, mode: 'rehearsal' })}>
        {label}
      </Button>
    </p>
  ));
}
