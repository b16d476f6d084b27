import type { JSX } from 'react';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { Button } from '../../components/Button.tsx';
import { Form } from '../../components/Form.tsx';
import { Page } from '../../components/Page.tsx';
import { Fold } from '../../components/content.tsx';
import { Choice, TextField } from '../../components/fields.tsx';
import { useAction } from '../../state/api.ts';
import { busyObstacle, update, useFlow } from '../../state/flow.ts';
import { formProblem, setKind, shownOptions } from '../../state/form.ts';
import { startSearch } from '../../state/searches.ts';
import { ClientFields } from '../setup/ClientFields.tsx';
import { ProcedureFields } from '../setup/ProcedureFields.tsx';
import { ReleaseList } from './ReleaseList.tsx';

const SEARCHES = {
  bisect: {
    label: 'Find where the result changes',
    hint: 'Bisects from a release that passes to one that fails.',
  },
  sweep: { label: 'Run on each', hint: 'Compares the releases that you name.' },
};

const VERSION_HINTS = {
  bisect: 'Enter a release that passes, then an older or newer one that fails: latest 0.76.0',
  sweep: 'Any number of releases: 0.75.1 0.76.0 latest',
};

const SCENARIOS = {
  watch: { label: 'Your client' },
  procedure: { label: 'The built-in cache cases' },
};

export function Releases(): JSX.Element {
  const flow = useFlow();
  const { kind, search, versions } = flow;
  const { perform } = useAction();
  const named = versions.split(/[\s,]+/).filter(Boolean);
  const busy = busyObstacle(flow);
  const unnamed = named.length === 0 ? 'Name the releases.' : null;
  const obstacle = busy ?? unnamed ?? formProblem(flow, 'rehearsal');

  const start = (): void =>
    perform(() => startSearch({ search, releases: named, shown: shownOptions('rehearsal') }));
  return (
    <Page
      title="Compare releases"
      lead={`Find out which releases of the adapter keep the cache. Every step is a free rehearsal. ${DOWNLOAD}`}
      hint={obstacle}
      actions={
        <Button look="primary" type="submit" form="search" disabled={obstacle !== null}>
          Install and run
        </Button>
      }
    >
      <Form id="search" className="columns" onSubmit={start}>
        <div className="stack">
          <Choice
            legend="Search"
            look="cards"
            options={SEARCHES}
            value={search}
            onChange={(chosen) => update({ search: chosen })}
          />
          <TextField
            label="Releases"
            hint={VERSION_HINTS[search]}
            value={versions}
            onChange={(text) => update({ versions: text })}
          />
        </div>
        <div className="stack">
          <Choice
            legend="What to run"
            look="cards"
            options={SCENARIOS}
            value={kind}
            onChange={setKind}
          />
          {kind === 'watch' ? (
            <ClientFields mode="rehearsal" />
          ) : (
            <ProcedureFields mode="rehearsal" />
          )}
        </div>
      </Form>
      <Fold title="Published and installed releases">
        <ReleaseList isBusy={busy !== null} />
      </Fold>
    </Page>
  );
}
