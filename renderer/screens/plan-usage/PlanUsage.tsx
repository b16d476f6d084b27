import { useState, type JSX } from 'react';
import { ALL_TIME, type Span } from '#shared/audit/span.ts';
import { DAY, formatLocal } from '#shared/base/time.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { DeleteButton } from '../../components/Dialog.tsx';
import { Notice, Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { UsageChart } from '../../components/UsageChart.tsx';
import { ExportMenu } from '../../components/export/ExportMenu.tsx';
import { Choice } from '../../components/fields.tsx';
import { ReadingDialog } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { ask, storeChanged, useAction, useReply } from '../../state/api.ts';
import { Audited } from './Audited.tsx';
import { SpanChoice } from './SpanChoice.tsx';

const PAGE = 20;
const PERIODS = {
  day: { label: 'Day', length: DAY },
  week: { label: 'Week', length: 7 * DAY },
  month: { label: 'Month', length: 30 * DAY },
  all: { label: 'All', length: Infinity },
};
type Period = keyof typeof PERIODS;

/** It has no end, so that a reading which is recorded later shows at once. */
function spanOf(period: Period, now: number): Span {
  return { from: Math.max(0, now - PERIODS[period].length), to: ALL_TIME.to };
}

function Readings({ readings }: { readings: StoredReading[] }): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  if (readings.length === 0)
    return (
      <p className="empty">
        You recorded no readings of your plan’s meters in this period. You can record one at any
        time. <UsageSettingsLink />
      </p>
    );
  return (
    <section className="stack tight">
      <div className="row apart">
        <h2>Readings</h2>
        <UsageSettingsLink />
      </div>
      <ReadingList readings={readings.toReversed().slice(0, shown)} />
      {readings.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>Show older readings</Button>
      )}
    </section>
  );
}

function Unread(): JSX.Element {
  return (
    <Notice>
      <h2>See where your allowance went</h2>
      <p>
        Claude Code keeps the token counts of each request in its session files. They have not been
        read yet. If you allow it, this screen reads those files whenever you open it. It stores
        their token counts, and none of their text.
      </p>
    </Notice>
  );
}

export function PlanUsage(): JSX.Element {
  const [period, setPeriod] = useState<Period>('week');
  // The period's start stays where it is when the files are read again, and so does all that is open.
  const [chosenAt, setChosenAt] = useState(Date.now);
  const [openedAt, setOpenedAt] = useState(chosenAt);
  const [chosen, choose] = useState<Span | null>(null);
  const whole = spanOf(period, chosenAt);
  const view = { span: chosen ?? whole, opened_at: openedAt };
  const { data: usage, error, isBehind } = useReply('planUsage', view, true);
  const readings = useReply('listReadings', whole, true).data;
  const allowing = useAction();
  const files = usage?.files;

  function showPeriod(name: Period): void {
    const now = Date.now();
    setPeriod(name);
    setChosenAt(now);
    setOpenedAt(now);
    choose(null);
  }

  function readAgain(): void {
    setOpenedAt(Date.now());
    storeChanged();
  }

  const picture = (
    <>
      {usage?.chart && <UsageChart chart={usage.chart} onChoose={choose} />}
      {files && readings && <SpanChoice readings={readings} span={view.span} onChoose={choose} />}
    </>
  );
  return (
    <Page
      title="Plan usage"
      exit={
        files && (
          <DeleteButton
            label="Erase counts…"
            what="the token counts from your session files"
            consequence="Your session files, readings and runs stay. This screen will ask before it reads the files again."
            remove={() => ask('eraseAudit', undefined)}
          />
        )
      }
      actions={
        <>
          <ReadingDialog
            id="standalone"
            title="Record a reading"
            destination={null}
            opener={{ children: 'Record a reading…' }}
          />
          {files && <Button onClick={readAgain}>Read again</Button>}
          {files && (
            <ExportMenu
              look="primary"
              privacy="An export has aliases in place of your projects and sessions."
              choices={[
                { of: 'audit', ...view, format: 'md' },
                { of: 'audit', ...view, format: 'html' },
              ]}
            />
          )}
          {usage && !files && (
            <Button
              look="primary"
              disabled={allowing.isBusy}
              onClick={() => allowing.perform(() => ask('allowReading', undefined))}
            >
              Read session files
            </Button>
          )}
        </>
      }
    >
      <div className="row apart">
        <Choice
          legend="Period"
          look="switch"
          options={PERIODS}
          value={chosen ? null : period}
          onChange={showPeriod}
        />
        {files && !isBehind && <small>Session files read at {formatLocal(files.read_at)}</small>}
        <Pending data={!isBehind && usage} error={error ?? allowing.error}>
          Reading…
        </Pending>
      </div>
      {usage && !files && <Unread />}
      {usage && !files && picture}
      {usage && files && (
        <div className="stack" aria-busy={isBehind}>
          <Audited {...{ view, files, picture }} chart={usage.chart} onChoose={choose} />
          {files.folders.length > 0 && (
            <small>Session files were read from {files.folders.join(', ')}</small>
          )}
        </div>
      )}
      {readings && <Readings readings={readings} />}
    </Page>
  );
}
