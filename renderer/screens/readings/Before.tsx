import type { JSX } from 'react';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { Problem } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { Tick } from '../../components/fields.tsx';
import { ReadingDialog, ReadingForm } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { useReply } from '../../state/api.ts';
import { update, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { SkipButton } from './SkipButton.tsx';

const NEXT_RUN = { phase: 'before' } as const;

export function Before(): JSX.Element {
  const accountIdle = useFlow((flow) => flow.accountIdle);
  // It may come from the command line, or from an attempt that sent nothing.
  const { data: before, error } = useReply('waitingReading', undefined);

  function goOnWith(reading: StoredReading | null): void {
    update({ readingId: reading?.id });
    goTo('cases');
  }

  return (
    <Page
      title="Plan usage before"
      lead={
        <>
          Enter what your plan’s meters show now, so that the report can say how far the run moved
          them. <UsageSettingsLink />
        </>
      }
      exit={<BackButton />}
      hint={!before && 'If you skip it, the report says so.'}
      actions={
        before ? (
          <>
            <ReadingDialog
              id="newer"
              title="Enter a newer reading"
              opener={{ children: 'Enter a newer reading…' }}
              destination={NEXT_RUN}
            />
            <Button look="primary" onClick={() => goOnWith(before)}>
              Continue
            </Button>
          </>
        ) : (
          <>
            <SkipButton form="before" onSkip={() => goOnWith(null)} />
            <Button look="primary" type="submit" form="before">
              Save and continue
            </Button>
          </>
        )
      }
    >
      <Problem error={error} />
      <Tick
        label="Other use of this account is paused"
        hint="Chats and other agents move the same meters."
        checked={accountIdle}
        onChange={(isIdle) => update({ accountIdle: isIdle })}
      />
      {before ? (
        <ReadingList readings={[before]} />
      ) : (
        <ReadingForm id="before" destination={NEXT_RUN} onSaved={goOnWith} />
      )}
    </Page>
  );
}
