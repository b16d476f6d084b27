import { useState, type JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { Legend } from '../../components/Legend.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice } from '../../components/fields.tsx';
import { ReadingDialog } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { useReply } from '../../state/api.ts';
import { Plot } from './Plot.tsx';

const PAGE = 20;
const PERIODS = {
  '1': { label: 'Day' },
  '7': { label: 'Week' },
  '30': { label: 'Month' },
  '36500': { label: 'All' },
};
const PLOT_LEGEND = {
  'own-key': 'your reading',
  'runtime-key': 'the runtime’s',
  'run-key': 'live run',
  'reset-key': 'reset',
};

export function PlanUsage(): JSX.Element {
  const [period, setPeriod] = useState<keyof typeof PERIODS>('7');
  const [shown, setShown] = useState(PAGE);
  const { data, error } = useReply('planUsage', { days: Number(period) }, true);
  const readings = data?.readings.toReversed() ?? [];

  return (
    <Page
      title="Plan usage"
      lead={
        <>
          Your readings, and the runtime’s from live runs. <UsageSettingsLink />
        </>
      }
      actions={
        <ReadingDialog
          id="standalone"
          title="Record a reading"
          destination={null}
          opener={{ look: 'primary', children: 'Record a reading…' }}
        />
      }
    >
      <Choice legend="Period" look="switch" options={PERIODS} value={period} onChange={setPeriod} />
      <Pending {...{ data, error }}>Opening the readings…</Pending>
      {data && readings.length === 0 && (
        <p className="empty">No readings in this period. Record one: it needs no run.</p>
      )}
      {data && readings.length > 0 && (
        <>
          <Legend entries={PLOT_LEGEND} />
          <div className="columns">
            {data.series.map((series) => (
              <Plot key={series.window} series={series} usage={data} />
            ))}
          </div>
          <ReadingList readings={readings.slice(0, shown)} />
          {readings.length > shown && (
            <Button onClick={() => setShown(shown + PAGE)}>Show older readings</Button>
          )}
        </>
      )}
    </Page>
  );
}
