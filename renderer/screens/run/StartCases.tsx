import type { JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import { table } from '#shared/document/blocks.ts';
import { CASES, caseName, plannedCases, plannedRequests } from '#shared/procedure/cases.ts';
import { describeSpend, describeStops } from '#shared/procedure/spend.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { BackButton, Page } from '../../components/Page.tsx';
import { SpendButton } from '../../components/SpendButton.tsx';
import { Table } from '../../components/Table.tsx';
import { ThreadWarnings } from '../../components/ThreadWarnings.tsx';
import { useFlow } from '../../state/flow.ts';
import { useProcedure, useThread } from '../../state/procedure.ts';
import { startRun } from '../../state/runs.ts';

const start = (): void => void startRun();

export function StartCases(): JSX.Element {
  const options = useFlow((flow) => flow.options);
  const procedure = useProcedure();
  const spend = describeSpend(procedure, useThread());
  const isLive = options.mode === 'live';
  const cases = plannedCases(procedure).map((id) => ({ id }));
  const head = ['Case', 'What it does', 'Caching', 'Requests'];
  const rows = cases.map(({ id }, index) => {
    const { purpose, policy, prompts } = CASES[id];
    return [caseName(cases, index), purpose, policy === 'off' ? 'off' : 'on', String(prompts)];
  });

  return (
    <Page
      title="Cache cases"
      lead={`Each case starts a new adapter process and a new session. ${describeStops(procedure)}`}
      exit={<BackButton />}
      actions={
        isLive ? (
          <SpendButton onClick={start}>
            Send {plural(plannedRequests(procedure), 'request')}
          </SpendButton>
        ) : (
          <Button look="primary" onClick={start}>
            Start the {options.mode}
          </Button>
        )
      }
    >
      <Table table={table('Planned cases', { head, rows, firstFigure: 3 })} />
      {isLive ? <Notice tone="warning">{spend}</Notice> : <ThreadWarnings />}
    </Page>
  );
}
