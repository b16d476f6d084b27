import type { JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { UsageSettingsLink } from '../../components/CreditsQuestion.tsx';
import { Page } from '../../components/Page.tsx';
import { Tick } from '../../components/fields.tsx';
import { ReadingForm } from '../../components/readings/ReadingForm.tsx';
import { ReadingList } from '../../components/readings/ReadingList.tsx';
import { update, useFlow } from '../../state/flow.ts';
import { goTo } from '../../state/navigation.ts';

export function Before(): JSX.Element {
  const { before, accountIdle } = useFlow();
  const next = (): void => goTo('cases');

  return (
    <Page
      title="Plan usage before"
      lead={
        <>
          Read your meters now, so that the report can say what the run did to them.{' '}
          <UsageSettingsLink />
        </>
      }
      hasBack
      hint={!before && 'If you skip it, the report says so.'}
      actions={
        before ? (
          <Button look="primary" onClick={next}>
            Continue
          </Button>
        ) : (
          <>
            <Button onClick={next}>Skip</Button>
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
        checked={accountIdle}
        onChange={(isIdle) => update({ accountIdle: isIdle })}
      />
      {before ? (
        <ReadingList readings={[before]} />
      ) : (
        <ReadingForm
          id="before"
          destination={null}
          onSaved={(saved) => {
            update({ before: saved });
            next();
          }}
        />
      )}
    </Page>
  );
}
