// A mend in progress, or any search from the history.
import type { JSX } from 'react';
import type { JobView } from '#shared/fronts/jobs.ts';
import { bisectOffer, releaseOffer } from '#shared/trials/describe-mend.ts';
import type { Mend } from '#shared/trials/mend.ts';
import { evidenceOf } from '#shared/run/modes.ts';
import { Button } from '../../components/Button.tsx';
import { Pending, Waiting } from '../../components/Notice.tsx';
import { Output } from '../../components/Output.tsx';
import { Page } from '../../components/Page.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';
import { update, useFlow } from '../../state/flow.ts';
import { showScreen } from '../../state/navigation.ts';
import { cancelWork, findFix } from '../../state/runs.ts';
import { FinishedSearch } from './FinishedSearch.tsx';
import { MendResult } from './MendResult.tsx';

const TITLES = { mend: 'Find a fix', sweep: 'Sweep of releases', bisect: 'Bisect of releases' };

function InProgress({
  job: { activity = 'Starting', mend, output },
}: {
  job: JobView;
}): JSX.Element {
  return (
    <Page
      title={TITLES.mend}
      lead={evidenceOf('rehearsal')}
      actions={<Button onClick={cancelWork}>Stop</Button>}
    >
      <Waiting>{activity}…</Waiting>
      {mend && <MendResult mend={mend} hasEnded={false} />}
      {output && (
        <Fold title="The client’s output">
          <Output text={output} />
        </Fold>
      )}
    </Page>
  );
}

/** These run the command again, which only the latest mend still has. */
function MendOffers({ mend }: { mend: Mend }): JSX.Element | null {
  const ends = bisectOffer(mend);
  if (ends) {
    const offer = (): void =>
      update({ screen: 'releases', search: 'bisect', versions: ends.join(' ') });
    return <Button onClick={offer}>Find the first release that mends it</Button>;
  }
  const releases = releaseOffer(mend);
  return (
    releases && (
      <Button onClick={() => void findFix(releases)}>
        Download and try {releases.join(' and ')}
      </Button>
    )
  );
}

function Finished({ id }: { id: string | null }): JSX.Element {
  const { data, error } = useReply('listSearches', undefined);
  const latest = useFlow(({ jobs }) => jobs.mend?.mend?.baseline);
  const search = data?.find((one) =>
    id ? one.id === id : one.kind === 'mend' && one.mend.baseline === latest,
  );
  const actions = (
    <>
      {!id && search?.kind === 'mend' && <MendOffers mend={search.mend} />}
      <Button onClick={() => showScreen(id ? 'history' : 'qualify')}>Back</Button>
    </>
  );
  return (
    <Page title={TITLES[search?.kind ?? 'mend']} lead={evidenceOf('rehearsal')} actions={actions}>
      <Pending {...{ data, error }}>Opening it…</Pending>
      {search ? (
        <FinishedSearch search={search} />
      ) : (
        data && <p className="empty">There is no result.</p>
      )}
    </Page>
  );
}

export function Search(): JSX.Element {
  const { jobs, openedSearch } = useFlow();
  return jobs.mend?.isRunning && !openedSearch ? (
    <InProgress job={jobs.mend} />
  ) : (
    <Finished id={openedSearch} />
  );
}
