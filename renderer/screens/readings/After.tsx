import type { JSX, ReactNode } from 'react';
import type { Change } from '#shared/plan-usage/change.ts';
import { describeChange, formatPercent } from '#shared/plan-usage/describe.ts';
import { isOperators, windowLabel } from '#shared/plan-usage/reading.ts';
import type { Report } from '#shared/report/schema.ts';
import { hasOwnReadingAfter } from '#shared/report/summary.ts';
import { capitalize } from '#shared/base/text.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { Page, type Parent } from '../../components/Page.tsx';
import { Fold } from '../../components/content.tsx';
import { ReadingDialog, ReadingForm } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { SkipButton } from './SkipButton.tsx';

function ChangeCard({ change }: { change: Change }): JSX.Element {
  const { window, before_percent, after_percent, source, after_taken_at, caveats } = change;
  const { range, why } = describeChange(change);
  return (
    <li>
      <small>
        {windowLabel(window)}: {formatPercent(before_percent)} to {formatPercent(after_percent)}
      </small>
      <strong>{capitalize(range)}</strong>
      <small>
        {why && `${capitalize(why)}. `}
        From {source === 'operator' ? 'your' : 'Claude Code’s'} readings
        {after_taken_at && `, by ${formatLocal(after_taken_at)}`}.{' '}
        {caveats.map(({ message }) => message).join(' ')}
      </small>
    </li>
  );
}

interface Props {
  report: Report;
  parent?: Parent;
  exit?: ReactNode;
  onDone: () => void;
}

export function After({ report, parent, exit, onDone }: Props): JSX.Element {
  const { readings, changes, skipped } = report.plan_usage;
  const own = readings.filter(({ source }) => isOperators(source));
  const runtimes = readings.filter(({ source }) => !isOperators(source));
  const hasAfter = hasOwnReadingAfter(report);
  const form = {
    id: `after-${report.id}`,
    destination: { run: report.id, phase: 'after' },
  } as const;

  return (
    <Page
      title="Plan usage after"
      lead={
        <>
          Read your meters again. They show whole percents and can lag, so the change is given as a
          range. <UsageSettingsLink />
        </>
      }
      parent={parent}
      exit={exit}
      hint={
        skipped &&
        'You recorded no reading before the run, so there is nothing to compare this one with.'
      }
      actions={
        hasAfter ? (
          <>
            <ReadingDialog
              {...form}
              title="Add a later reading"
              opener={{ children: 'Add a later reading…' }}
            />
            <Button look="primary" onClick={onDone}>
              Continue
            </Button>
          </>
        ) : (
          <>
            <SkipButton form={form.id} onSkip={onDone} />
            <Button look="primary" type="submit" form={form.id}>
              Save reading
            </Button>
          </>
        )
      }
    >
      {!hasAfter && <ReadingForm {...form} />}
      <div aria-live="polite">
        {changes.some(({ after_taken_at }) => after_taken_at) && (
          <ul className="changes" aria-label="Changes">
            {changes.map((change, index) => (
              <ChangeCard key={index} change={change} />
            ))}
          </ul>
        )}
      </div>
      {own.length > 0 && <ReadingList readings={own} />}
      {runtimes.length > 0 && (
        <Fold title="Claude Code’s own readings">
          <ReadingList readings={runtimes} />
        </Fold>
      )}
    </Page>
  );
}
