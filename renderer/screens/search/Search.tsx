// A sweep, a bisect or a mend, in progress or from the history.
import type { JSX } from 'react';
import type { Block } from '#shared/document/blocks.ts';
import type { JobView } from '#shared/fronts/jobs.ts';
import { evidenceOf } from '#shared/run/modes.ts';
import { searchDocument, trialTable } from '#shared/trials/document.ts';
import { followUpOf } from '#shared/trials/fixes.ts';
import { isResumable, type Search as Stored, type SearchResult } from '#shared/trials/search.ts';
import { Button } from '../../components/Button.tsx';
import { Document } from '../../components/Document.tsx';
import { Export } from '../../components/Export.tsx';
import { Pending, Waiting } from '../../components/Notice.tsx';
import { Output } from '../../components/Output.tsx';
import { Page } from '../../components/Page.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';
import { hasWorkInProgress, useFlow } from '../../state/flow.ts';
import { openRun, showScreen } from '../../state/navigation.ts';
import { resumeSearch, searchFrom } from '../../state/searches.ts';
import { cancelWork } from '../../state/runs.ts';

const TITLES = { mend: 'Find a fix', sweep: 'Sweep of releases', bisect: 'Bisect of releases' };
const NO_SPEC = 'An earlier release made this search, and did not store what it takes to run it.';

function Blocks({ blocks }: { blocks: Block[] }): JSX.Element {
  return <Document blocks={blocks} onOpen={({ id }) => void openRun(id, 'cases')} />;
}

/** It starts open where it may be all that explains a trial. */
function ClientOutput({ text, search }: { text?: string; search: Stored }): JSX.Element | null {
  if (!text) return null;
  return (
    <Fold
      title="The client’s output"
      open={search.trials.some(({ verdict }) => verdict === 'inconclusive')}
    >
      <Output text={text} />
    </Fold>
  );
}

function InProgress({ job, search }: { job: JobView; search: Stored }): JSX.Element {
  return (
    <Page
      title={TITLES[search.kind]}
      lead={evidenceOf('rehearsal', search.trials[0]?.route)}
      actions={<Button onClick={cancelWork}>Stop</Button>}
    >
      <Waiting>{job.activity ?? 'Starting'}…</Waiting>
      {search.trials.length > 0 && <Blocks blocks={[trialTable(search, 'window')]} />}
      <ClientOutput text={job.output} search={search} />
    </Page>
  );
}

function nextAction(search: Stored): { label: string; start: () => Promise<void> } | null {
  if (isResumable(search))
    return { label: 'Go on from there', start: () => resumeSearch(search.id) };
  const next = followUpOf(search);
  if (!next) return null;
  const label =
    next.kind === 'bisect'
      ? 'Find the first release that mends it'
      : `Download and try ${next.releases.join(' and ')}`;
  return { label, start: () => searchFrom(search.id, next) };
}

function Result({ result, output }: { result: SearchResult; output?: string }): JSX.Element {
  const { search, has_spec } = result;
  const isOtherwiseBusy = useFlow(hasWorkInProgress);
  const next = nextAction(search);
  const obstacle = has_spec ? isOtherwiseBusy && 'Other work is in progress.' : NO_SPEC;
  return (
    <Page
      title={TITLES[search.kind]}
      lead={evidenceOf('rehearsal', search.trials[0]?.route)}
      hint={next && obstacle}
      actions={
        <>
          {next && (
            <Button
              look={isResumable(search) ? 'primary' : 'plain'}
              disabled={Boolean(obstacle)}
              onClick={() => void next.start()}
            >
              {next.label}
            </Button>
          )}
          <Button onClick={() => showScreen('history')}>All results</Button>
        </>
      }
    >
      <Blocks blocks={searchDocument(result, 'window').blocks} />
      <ClientOutput text={output} search={search} />
      <Fold title={`Markdown for ${search.kind === 'mend' ? 'a pull request' : 'a bug report'}`}>
        <Export document={{ of: 'search', id: search.id, format: 'md' }} />
      </Fold>
    </Page>
  );
}

function FromStore({ id, output }: { id: string; output?: string }): JSX.Element {
  const { data, error } = useReply('openSearch', id);
  if (data) return <Result result={data} output={output} />;
  return (
    <Page title="Opening the search">
      <Pending error={error}>One moment…</Pending>
    </Page>
  );
}

export function Search(): JSX.Element {
  const id = useFlow(({ openedSearch }) => openedSearch);
  const job = useFlow(({ jobs }) => (jobs.search?.search?.id === id ? jobs.search : undefined));
  if (job?.isRunning && job.search) return <InProgress job={job} search={job.search} />;
  return <FromStore id={id} output={job?.output} />;
}
