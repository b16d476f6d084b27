import type { JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import { assignmentsIn } from '#shared/run/pasted-variables.ts';
import { TOOLS_REALLY_RUN, describeWatchSpend } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { SpendButton } from '../../components/SpendButton.tsx';
import { useFlow } from '../../state/flow.ts';
import { startRun } from '../../state/runs.ts';

const start = (): void => void startRun();

export function StartWatch(): JSX.Element {
  const { options, client, choices } = useFlow();
  const isLive = options.mode === 'live';
  const command = client.commandLine.trim();
  const variables = assignmentsIn(client.runtimeEnv);
  return (
    <Page
      title="Your client"
      lead={
        command
          ? `This command will run in ${choices.folder?.name ?? 'your home folder'}, with ${choices.adapter ? 'the adapter that you chose' : 'the adapter that it normally uses'}.`
          : 'You will get a command to set as your editor’s agent. The watch lasts until you stop it.'
      }
      exit={<BackButton />}
      actions={
        isLive ? (
          <SpendButton onClick={start}>Allow {plural(client.maxRequests, 'request')}</SpendButton>
        ) : (
          <Button look="primary" onClick={start}>
            Start the rehearsal
          </Button>
        )
      }
    >
      {command && <code className="log">{command}</code>}
      {variables.length > 0 && <p>Claude Code also gets {variables.join(', ')}.</p>}
      {isLive && <Notice tone="warning">{describeWatchSpend(client.maxRequests)}</Notice>}
      {!isLive && choices.replies?.hasTools && <Notice tone="warning">{TOOLS_REALLY_RUN}</Notice>}
    </Page>
  );
}
