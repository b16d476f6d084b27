import { useState, type JSX } from 'react';
import { ALL_TIME, type Span } from '#shared/audit/audit.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { describeTotals } from '#shared/report/audit-document.ts';
import { DAY } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { DeleteButton } from '../../components/Dialog.tsx';
import { Notice, Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Choice } from '../../components/fields.tsx';
import { ReadingDialog } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { ask, useAction, useReply } from '../../state/api.ts';
import { hasWorkInProgress, useFlow } from '../../state/flow.ts';
import { AuditResult } from './AuditResult.tsx';
import { Plots } from './Plots.tsx';
import { SpanChoice } from './SpanChoice.tsx';

const PAGE = 20;
const PERIODS = {
  '1': { label: 'Day' },
  '7': { label: 'Week' },
  '30': { label: 'Month' },
  '36500': { label: 'All' },
};
type Period = keyof typeof PERIODS;

/** It has no end, so that what is read or recorded later shows at once. */
function spanOf(period: Period): Span {
  return { from: Math.max(0, Date.now() - Number(period) * DAY), to: ALL_TIME.to };
}

function Readings({ readings }: { readings: StoredReading[] }): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  if (readings.length === 0)
    return <p className="empty">No readings in this period. Record one: it needs no run.</p>;
  return (
    <section className="stack tight">
      <h2>Readings</h2>
      <ReadingList readings={readings.toReversed().slice(0, shown)} />
      {readings.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>Show older readings</Button>
      )}
    </section>
  );
}

export function PlanUsage(): JSX.Element {
  const [{ name, period }, setPeriod] = useState(() => ({
    name: '7' as Period,
    period: spanOf('7'),
  }));
  const [chosen, setChosen] = useState<Span | null>(null);
  const span = chosen ?? period;
  const { data: usage, error } = useReply('planUsage', period, true);
  const whole = useReply('audit', period, true).data;
  const { data: view, error: auditError } = useReply('audit', span);
  const reading = useAction();
  const hasTokens = Boolean(whole?.audit.totals.requests);

  return (
    <Page
      title="Plan usage"
      lead={
        <>
          Your readings of the plan’s meters, and the tokens of your live runs and of Claude Code’s
          session files. Those files are read when you ask, and around a live run.{' '}
          <UsageSettingsLink />
        </>
      }
      actions={
        <>
          {hasTokens && (
            <DeleteButton
              label="Erase what was read…"
              what="the counters from session files"
              consequence="Readings and runs stay."
              remove={() => ask('eraseAudit', undefined)}
            />
          )}
          <ReadingDialog
            id="standalone"
            title="Record a reading"
            destination={null}
            opener={{ children: 'Record a reading…' }}
          />
          <Button
            look="primary"
            disabled={useFlow(hasWorkInProgress)}
            onClick={() => reading.perform(() => ask('readSessionFiles', period))}
          >
            Read session files
          </Button>
        </>
      }
    >
      <Choice
        legend="Period"
        look="switch"
        options={PERIODS}
        value={name}
        onChange={(days) => {
          setPeriod({ name: days, period: spanOf(days) });
          setChosen(null);
        }}
      />
      <Pending data={usage} error={error ?? auditError ?? reading.error}>
        Opening the readings…
      </Pending>
      {whole && !hasTokens && (
        <p className="muted">
          No requests have been read for this period. Of a session file, the console keeps the
          counters and no text.
        </p>
      )}
      {view && hasTokens && <Notice>{describeTotals({ ...view.audit, since: null })}</Notice>}
      {usage && whole && (hasTokens || usage.readings.length > 0) && (
        <Plots {...{ usage, chosen }} timeline={whole.timeline} />
      )}
      {usage && hasTokens && (
        <SpanChoice readings={usage.readings} {...{ period, span }} onChange={setChosen} />
      )}
      {view && hasTokens && (
        <AuditResult key={`${span.from} ${span.to}`} {...{ view, span }} onChoose={setChosen} />
      )}
      {usage && <Readings readings={usage.readings} />}
    </Page>
  );
}
