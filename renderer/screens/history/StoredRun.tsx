// A run that was opened from the history, or from its search.
import type { JSX } from 'react';
import { hasSpent } from '#shared/report/summary.ts';
import { Button } from '../../components/Button.tsx';
import { ReportBanner } from '../../components/ModeBanner.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Page, type Parent } from '../../components/Page.tsx';
import { useReply } from '../../state/api.ts';
import { useFlow } from '../../state/flow.ts';
import { openRun, showScreen, showSearch } from '../../state/navigation.ts';
import { After } from '../readings/After.tsx';
import { ReportPage } from '../report/ReportPage.tsx';

export const HISTORY: Parent = { name: 'history', open: () => showScreen('history') };

export function StoredRun(): JSX.Element {
  const { id, view } = useFlow((flow) => flow.openedRun);
  const { data: report, error } = useReply('openRun', id);
  const search = useReply('aboutRun', id).data?.search;
  const parent = search ? { name: 'the search', open: () => showSearch(search) } : HISTORY;

  if (!report) {
    return (
      <Page title="Report" parent={HISTORY}>
        <Pending error={error}>Opening the run…</Pending>
      </Page>
    );
  }
  const usageAfter = hasSpent(report) && report.verdict !== 'running' && (
    <Button onClick={() => openRun(id, 'after')}>Plan usage after</Button>
  );
  return (
    <>
      <ReportBanner report={report} />
      {view === 'after' ? (
        <After report={report} parent={parent} onDone={() => openRun(id)} />
      ) : (
        <ReportPage key={id} report={report} parent={parent} exit={usageAfter} />
      )}
    </>
  );
}
