import type { JSX } from 'react';
import { runtimeTotalLines } from '#shared/report/describe-cases.ts';
import { highlights } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { Page } from '../../components/Page.tsx';
import { Requests } from '../../components/Requests.tsx';
import { RunActions, RunStatus } from '../../components/RunStatus.tsx';
import { Fold, Lines, Sections } from '../../components/content.tsx';
import type { Options } from '../../state/flow.ts';
import { runAgain } from '../../state/steps.ts';
import { CaseChart } from './CaseChart.tsx';
import { Internals } from './Internals.tsx';

interface Offer {
  text: string;
  label: string;
  changed: Partial<Options>;
}

/** The free run that would explain this one. */
function offerFor({ mode, verdict, continuation, options }: Report): Offer | null {
  if (mode === 'live' && verdict === 'failed') {
    return { text: REHEARSAL_OFFER, label: 'Rehearse this run', changed: { mode: 'rehearsal' } };
  }
  if (!continuation?.lost_read_tokens || options.rebuild_context) return null;
  return {
    text: 'Reconstruction lost part of the cache. The runtime’s own context may be why.',
    label: 'Rehearse with that context rebuilt',
    changed: { mode: 'rehearsal', rebuild_context: true },
  };
}

export function Cases({ report }: { report: Report }): JSX.Element {
  const hasEnded = report.verdict !== 'running';
  const offer = hasEnded && offerFor(report);
  const totals = runtimeTotalLines(report);

  return (
    <Page title="Cache cases" actions={<RunActions report={report} />}>
      <RunStatus report={report} />
      <CaseChart cases={report.cases} />
      {hasEnded && <Sections sections={highlights(report)} />}
      {offer && (
        <p>
          {offer.text}{' '}
          <Button look="link" onClick={() => void runAgain(report, offer.changed)}>
            {offer.label}
          </Button>
        </p>
      )}
      <div>
        <Fold title="Each request">
          <Requests report={report} />
        </Fold>
        {hasEnded && <Internals report={report} />}
        {totals.length > 0 && (
          <Fold title="The runtime’s own totals and list-price estimate">
            <Lines lines={totals} />
          </Fold>
        )}
      </div>
    </Page>
  );
}
