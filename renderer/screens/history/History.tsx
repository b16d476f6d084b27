import { useState, type JSX } from 'react';
import { describeKind, describeReuse, describeVersions } from '#shared/report/describe.ts';
import { hasAllWords } from '#shared/report/search.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { summarizeSearch } from '#shared/trials/describe.ts';
import type { Search } from '#shared/trials/search.ts';
import { capitalize } from '#shared/base/text.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';
import { DeleteButton } from '../../components/Dialog.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Status } from '../../components/Status.tsx';
import { ask, useAction, useReply } from '../../state/api.ts';
import { update, useFlow, type ResultStep } from '../../state/flow.ts';
import { deleteRun, importConversations, openRun, showSearch } from '../../state/navigation.ts';

const PAGE = 30;

function Entry({ run, open }: { run: RunSummary; open: (step: ResultStep) => void }): JSX.Element {
  const { id, verdict, mode, model, runtime, reuse, note } = run;
  return (
    <li>
      <button className="entry" onClick={() => open('report')}>
        <span className="row">
          <Status status={verdict} />
          <span className={`tag ${mode}`}>{describeKind(run)}</span>
          {run.alerts?.map((alert) => (
            <span key={alert} className="tag live">
              {alert}
            </span>
          ))}
          <code>{id}</code>
          <time className="muted">{formatLocal(run.started_at)}</time>
        </span>
        <small>{[run.client, model, describeVersions(runtime)].filter(Boolean).join(', ')}</small>

        {note && <small className="note">{note}</small>}
      </button>
      {verdict !== 'running' && (
        <div className="row">
          {' '}
          <small>Reuse {describeReuse(reuse)}</small>
          {run.lacks_after_reading && (
            <Button look="link" onClick={() => open('after')}>
              Add the after reading
            </Button>
          )}
          <DeleteButton
            what={`run ${id}`}
            consequence="Its counters, logs and readings go with it."
            remove={() => deleteRun(id)}
          />{' '}
        </div>
      )}
    </li>
  );
}

function SearchEntry({ search }: { search: Search }): JSX.Element {
  return (
    <li>
      <button className="entry" onClick={() => showSearch(search.id)}>
        <span className="row">
          <strong>{capitalize(search.kind)}</strong>
          <span className="tag rehearsal">rehearsal</span>
          <time className="muted">{formatLocal(timeOf(search))}</time>
        </span>
        <small>{summarizeSearch(search)}</small>
      </button>
      {search.ended_at !== null && (
        <div className="row end">
          <DeleteButton
            what={`${search.kind} ${search.id}`}
            consequence="Its runs stay."
            remove={() => ask('deleteSearch', search.id)}
          />
        </div>
      )}
    </li>
  );
}

/** A search that has ended stands above its own runs. */
function timeOf(entry: RunSummary | Search): string {
  return 'verdict' in entry ? entry.started_at : (entry.ended_at ?? entry.started_at);
}

export function History(): JSX.Element {
  const filter = useFlow((flow) => flow.filter);
  const [limit, setLimit] = useState(PAGE);
  const { data: runs, error } = useReply('listRuns', { filter, limit }, true);
  const searches = useReply('listSearches', undefined).data ?? [];
  const opening = useAction();
  // Older ones come into view with the runs of their time.
  const oldest = runs?.length === limit ? (runs.at(-1)?.started_at ?? '') : '';
  const entries = [
    ...(runs ?? []),
    ...searches.filter(
      (one) =>
        timeOf(one) >= oldest &&
        hasAllWords(filter)(
          `${one.kind} rehearsal ${formatLocal(timeOf(one))} ${summarizeSearch(one)}`,
        ),
    ),
  ].sort((a, b) => timeOf(b).localeCompare(timeOf(a)));

  return (
    <Page
      title="History"
      actions={<Button onClick={() => void importConversations()}>Import…</Button>}
    >
      <section className="history stack tight" aria-label="Past runs">
        <input
          type="search"
          aria-label="Filter past runs"
          placeholder="Filter by anything that a row shows"
          value={filter}
          onChange={({ target }) => update({ filter: target.value })}
        />
        <Pending data={runs} error={error ?? opening.error}>
          Opening the history…
        </Pending>
        {runs && entries.length === 0 && (
          <p className="empty">
            {filter
              ? 'No run matches.'
              : 'No runs yet. A rehearsal is free, and takes a few seconds.'}
          </p>
        )}
        <ul>
          {entries.map((one) =>
            'verdict' in one ? (
              <Entry
                key={one.id}
                run={one}
                open={(step) => opening.perform(() => openRun(one.id, step))}
              />
            ) : (
              <SearchEntry key={one.id} search={one} />
            ),
          )}
        </ul>
        {runs?.length === limit && (
          <Button onClick={() => setLimit(limit + PAGE)}>Show older runs</Button>
        )}
      </section>
    </Page>
  );
}
