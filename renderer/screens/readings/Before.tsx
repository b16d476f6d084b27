import type { JSX } from 'react';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { Tick } from '../../components/fields.tsx';
import { ReadingForm } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { useReply } from '../../state/api.ts';
import { update, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';
import { SkipButton } from './SkipButton.tsx';

export function Before(): JSX.Element {
  const flow = useFlow();
  // It may come from the command line, or from an attempt that sent nothing.
  const waiting = useReply('waitingReading', undefined).data;
  const before = flow.before ?? waiting;

  function goOnWith(reading: StoredReading | null): void {
    update({ before: reading });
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
          <Button look="primary" onClick={() => goOnWith(before)}>
            Continue
          </Button>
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
      <Tick
        label="Other use of this account is paused"
        hint="Chats and other agents move the same meters."
        checked={flow.accountIdle}
        onChange={(isIdle) => update({ accountIdle: isIdle })}
      />
      {before ? (
        <ReadingList readings={[before]} />
      ) : (
        <ReadingForm id="before" destination={{ phase: 'before' }} onSaved={goOnWith} />
      )}
    </Page>
  );
}
