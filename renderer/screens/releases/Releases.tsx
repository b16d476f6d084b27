import { useEffect, type JSX } from 'react';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { Button } from '../../components/Button.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Fold } from '../../components/content.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useAction } from '../../state/api.ts';
import { hasWorkInProgress, update, useFlow } from '../../state/flow.ts';
import { leaveReplay, setKind, shownOptions } from '../../state/form.ts';
import { startSearch } from '../../state/searches.ts';
import { cancelWork } from '../../state/runs.ts';
import { ClientFields } from '../setup/ClientFields.tsx';
import { ProcedureFields } from '../setup/Setup.tsx';
import { ReleaseList } from './ReleaseList.tsx';

const SEARCHES = {
  bisect: {
    label: 'Find the first that fails',
    hint: 'One that passes, then one that fails: 0.76.0 0.101.0',
  },
  sweep: {
    label: 'Run on each',
    hint: 'Any number, with spaces between them: 0.75.1 0.76.0 0.101.0',
  },
};

export function Releases(): JSX.Element {
  const { kind, search, versions, jobs } = useFlow();
  const isOtherwiseBusy = useFlow(hasWorkInProgress);
  const working = [jobs.search, jobs.install].find((job) => job?.isRunning && !job.search);
  const activity = working && (working.activity ?? 'Starting');
  const { perform } = useAction();
  // A replay's recording would fix the options.
  useEffect(leaveReplay, []);
  const named = versions.split(/[\s,]+/).filter(Boolean);
  const obstacle = isOtherwiseBusy
    ? 'Other work is in progress.'
    : named.length === 0 && 'Name the releases.';

  const start = (): void =>
    perform(() => startSearch({ search, releases: named, shown: shownOptions('rehearsal') }));
  return (
    <Page
      title="Compare releases"
      lead={`Free: every step is a rehearsal. ${DOWNLOAD}`}
      hint={!activity && obstacle}
      actions={
        activity ? (
          <Button onClick={cancelWork}>Stop</Button>
        ) : (
          <Button look="primary" type="submit" form="search" disabled={Boolean(obstacle)}>
            Install and run
          </Button>
        )
      }
    >
      {activity && <Pending>{activity}…</Pending>}
      <form
        id="search"
        className="stack"
        inert={Boolean(activity)}
        onSubmit={(event) => {
          event.preventDefault();
          start();
        }}
      >
        <Choice
          legend="Search"
          look="switch"
          options={{
            bisect: { label: SEARCHES.bisect.label },
            sweep: { label: SEARCHES.sweep.label },
          }}
          value={search}
          onChange={(chosen) => update({ search: chosen })}
        />
        <TextField
          label="Releases"
          hint={SEARCHES[search].hint}
          value={versions}
          onChange={(text) => update({ versions: text })}
        />
        <Choice
          legend="Scenario"
          look="switch"
          options={{ watch: { label: 'My own client' }, procedure: { label: 'The three cases' } }}
          value={kind}
          onChange={setKind}
        />
        {kind === 'watch' ? <ClientFields /> : <ProcedureFields />}
      </form>
      <Fold title="Published and installed releases">
        <ReleaseList isBusy={isOtherwiseBusy} />
      </Fold>
    </Page>
  );
}
