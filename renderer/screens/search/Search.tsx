// A sweep, a bisect or a mend, in progress or from the history.
import type { JSX } from 'react';
import type { Block } from '#shared/document/blocks.ts';
import type { JobView } from '#shared/fronts/jobs.ts';
import { searchDocument, trialTable } from '#shared/trials/document.ts';
import { followUpOf } from '#shared/trials/fixes.ts';
import {
  isResumable,
  statusOf,
  type Search as Stored,
  type SearchResult,
} from '#shared/trials/search.ts';
import { SEARCH_NAMES } from '#shared/trials/summary.ts';
import { Button } from '../../components/Button.tsx';
import { ClientOutput } from '../../components/ClientOutput.tsx';
import { Document } from '../../components/Document.tsx';
import { ModeBanner } from '../../components/ModeBanner.tsx';
import { Notice, Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { StopButton } from '../../components/StopButton.tsx';
import { ExportMenu } from '../../components/export/ExportMenu.tsx';
import { useAction, useReply } from '../../state/api.ts';
import { busyObstacle, useFlow } from '../../state/flow.ts';
import { openRun } from '../../state/navigation.ts';
import { resumeSearch, searchFrom } from '../../state/searches.ts';
import { HISTORY } from '../history/StoredRun.tsx';

const NO_SPEC = 'An older ACP Qualify made this search, and did not store its command.';

function Blocks({ blocks }: { blocks: Block[] }): JSX.Element {
  return <Document blocks={blocks} onOpen={({ id }) => openRun(id)} />;
}

function Banner({ search }: { search: Stored }): JSX.Element {
  const [first] = search.trials;
  return <ModeBanner mode="rehearsal" hasResult={first !== undefined} route={first?.route} />;
}

/** It starts open where it may be all that explains a trial. */
function Output({ text, search }: { text?: string; search: Stored }): JSX.Element {
  const isOpen = search.trials.some(({ verdict }) => verdict === 'inconclusive');
  return <ClientOutput text={text} isOpen={isOpen} />;
}

function InProgress({ job, search }: { job: JobView; search: Stored }): JSX.Element {
  return (
    <>
      <Banner search={search} />
      <Page title={SEARCH_NAMES[search.kind]} exit={<StopButton>Stop</StopButton>}>
        <Notice tone="busy">
          <output>{job.activity ?? 'Starting'}…</output>
        </Notice>
        {search.trials.length > 0 && <Blocks blocks={[trialTable(search, 'window')]} />}
        <Output text={job.output} search={search} />
      </Page>
    </>
  );
}

function nextAction(search: Stored): { label: string; start: () => Promise<void> } | null {
  if (isResumable(search))
    return { label: 'Resume the search', start: () => resumeSearch(search.id) };
  const next = followUpOf(search);
  if (!next) return null;
  const label =
    next.kind === 'bisect'
      ? 'Find the first release that fixes it'
      : `Download and try ${next.releases.join(' and ')}`;
  return { label, start: () => searchFrom(search.id, next) };
}

function Result({ result, output }: { result: SearchResult; output?: string }): JSX.Element {
  const { search, has_spec } = result;
  const busy = useFlow(busyObstacle);
  const { perform } = useAction();
  const next = nextAction(search);
  const obstacle = has_spec ? busy : NO_SPEC;
  const isUnfinished = next !== null && statusOf(search) !== 'passed';
  return (
    <>
      <Banner search={search} />
      <Page
        title={SEARCH_NAMES[search.kind]}
        parent={HISTORY}
        hint={next && obstacle}
        actions={
          <>
            {next && (
              <Button
                look={isUnfinished ? 'primary' : 'plain'}
                disabled={obstacle !== null}
                onClick={() => perform(next.start)}
              >
                {next.label}
              </Button>
            )}
            <ExportMenu
              look={isUnfinished ? 'plain' : 'primary'}
              choices={[{ of: 'search', id: search.id, format: 'md' }]}
            />
          </>
        }
      >
        <Blocks blocks={searchDocument(result, 'window').blocks} />
        <Output text={output} search={search} />
      </Page>
    </>
  );
}

function FromStore({ id, output }: { id: string; output?: string }): JSX.Element {
  const { data, error } = useReply('openSearch', id);
  if (data) return <Result result={data} output={output} />;
  return (
    <Page title="Search" parent={HISTORY}>
      <Pending error={error}>Opening the search…</Pending>
    </Page>
  );
}

export function Search(): JSX.Element {
  const id = useFlow(({ openedSearch }) => openedSearch);
  const job = useFlow(({ jobs }) => (jobs.search?.search?.id === id ? jobs.search : undefined));
  if (job?.isRunning && job.search) return <InProgress job={job} search={job.search} />;
  return <FromStore id={id} output={job?.output} />;
}
