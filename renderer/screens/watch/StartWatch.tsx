import type { JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import { TOOLS_REALLY_RUN, describeWatchSpend } from '#shared/spending/notices.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { runtimeEnvOf, useFlow } from '../../state/flow.ts';
import { startRun } from '../../state/runs.ts';

export function StartWatch(): JSX.Element {
  const { options, client, choices } = useFlow();
  const isLive = options.mode === 'live';
  const command = client.commandLine.trim();
  const variables = runtimeEnvOf(client);
  return (
    <Page
      title="Your client"
      lead={
        command
          ? `It runs in ${choices.folder?.name ?? 'your home folder'}, on the adapter that it would use anyway, unless you chose one.`
          : 'You will get a command to give your editor as its agent. The watch lasts until you stop it.'
      }
      hasBack
      actions={
        <Button look={isLive ? 'spend' : 'primary'} onClick={() => void startRun()}>
          {isLive ? `Allow ${plural(client.maxRequests, 'request')}` : 'Start the rehearsal'}
        </Button>
      }
    >
      {command && <code>{command}</code>}
      {variables.length > 0 && <p>Claude Code also gets {variables.join(', ')}.</p>}
      {isLive && <Notice tone="warning">{describeWatchSpend(client.maxRequests)}</Notice>}
      {!isLive && choices.replies?.hasTools && <Notice tone="warning">{TOOLS_REALLY_RUN}</Notice>}
    </Page>
  );
}
