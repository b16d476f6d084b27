// The free runs that would explain this one, or go further.
import type { JSX } from 'react';
import { SUGGESTED_GROWTH } from '#shared/procedure/options.ts';
import { GROWTH_UNTRIED, lacksGrowth } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { useAction } from '../../state/api.ts';
import { hasWorkInProgress, useFlow, type Options } from '../../state/flow.ts';
import { rehearseAgain } from '../../state/run-again.ts';

interface Offer {
  text: string;
  label: string;
  changed: Partial<Options>;
}

interface Props {
  report: Report;
  hasCommand: boolean;
}

function offersFor({ report, hasCommand }: Props): Offer[] {
  const { kind, mode, verdict, reason, continuation, options } = report;
  const offers: Offer[] = [];
  if (mode === 'live' && verdict === 'failed' && (kind === 'procedure' || hasCommand))
    offers.push({ text: REHEARSAL_OFFER, label: 'Rehearse this run', changed: {} });
  if (kind !== 'procedure' || verdict === 'running') return offers;

  const hasLost = Boolean(continuation?.lost_read_tokens) || reason?.code === 'history_lost';
  if (hasLost && !options.rebuild_context) {
    offers.push({
      text: 'The rebuilt history lost part of the cache, perhaps because it lacks the lines that Claude Code adds between messages.',
      label: 'Rehearse with those lines',
      changed: { rebuild_context: true },
    });
  }
  if (lacksGrowth(report)) {
    offers.push({
      text: GROWTH_UNTRIED,
      label: 'Rehearse a growing conversation',
      changed: { grow: SUGGESTED_GROWTH },
    });
  }
  return offers;
}

export function Offers(props: Props): JSX.Element[] {
  const { perform, isBusy } = useAction();
  const mustWait = useFlow(hasWorkInProgress) || isBusy;
  return offersFor(props).map(({ text, label, changed }) => (
    <div key={label} className="offer">
      <p>{text}</p>
      <Button
        disabled={mustWait}
        onClick={() => perform(() => rehearseAgain(props.report, changed))}
      >
        {label}
      </Button>
    </div>
  ));
}
