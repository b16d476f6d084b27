import { useState, type JSX } from 'react';
import { fileObstacle } from '#shared/fronts/choices.ts';
import { describePlanState, nearlyFullWarnings } from '#shared/plan-usage/describe.ts';
import { describeSpend } from '#shared/procedure/spend.ts';
import { CREDITS_UNKNOWN, describeWatchSpend } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { CreditsQuestion, NO_CONSENT, consentObstacle } from '../../components/CreditsQuestion.tsx';
import { Notice, Problem, Waiting } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { ThreadWarnings } from '../../components/ThreadWarnings.tsx';
import { useAction } from '../../state/api.ts';
import { readinessIn, useFlow } from '../../state/flow.ts';
import { useProcedure, useThread } from '../../state/procedure.ts';
import { agree, checkPrerequisites } from '../../state/runs.ts';

function PlanState(): JSX.Element {
  const { data, error } = useFlow(readinessIn) ?? {};
  if (!data && !error) return <Waiting>Asking Claude Code…</Waiting>;
  return (
    <>
      <Problem error={error} />
      <p>
        {data?.account && `You are logged in as ${data.account}. `}
        {data && describePlanState(data.plan_state)}{' '}
        <Button look="link" onClick={() => void checkPrerequisites()}>
          Check again
        </Button>
      </p>
      {data?.plan_state.credits === 'unknown' && <Notice tone="warning">{CREDITS_UNKNOWN}</Notice>}
      {nearlyFullWarnings(data?.plan_state.reading?.windows ?? []).map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </>
  );
}

export function Credits(): JSX.Element {
  const { kind, client, choices } = useFlow();
  const readiness = useFlow(readinessIn) ?? {};
  const thread = useThread();
  const procedure = useProcedure();
  const spend =
    kind === 'watch' ? describeWatchSpend(client.maxRequests) : describeSpend(procedure, thread);
  // Kept nowhere else, so that each visit asks anew.
  const [consent, setConsent] = useState(NO_CONSENT);
  const { perform, error } = useAction(consent);

  const creditsSwitch = readiness.data?.plan_state.credits ?? 'unknown';
  const unready = readiness.data?.ready ? null : 'The prerequisites have to pass first.';
  // A file can have changed on disk since the options were shown.
  const badFile = fileObstacle(choices, { kind, mode: 'live' });
  const obstacle = unready ?? badFile ?? consentObstacle(consent, creditsSwitch);

  return (
    <Page
      title="Paid Usage credits"
      exit={<BackButton />}
      hint={obstacle ?? 'Nothing is sent until you start the run.'}
      actions={
        <Button
          look="primary"
          disabled={Boolean(obstacle)}
          onClick={() => perform(() => agree(consent))}
        >
          Agree and continue
        </Button>
      }
    >
      <CreditsQuestion {...{ spend, consent, creditsSwitch }} onChange={setConsent}>
        <PlanState />
      </CreditsQuestion>
      {kind === 'procedure' && <ThreadWarnings />}
      <Problem error={error} />
    </Page>
  );
}
