import { useState, type JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { Pending } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { HistoryTable } from '../../components/history/HistoryTable.tsx';
import { useReply } from '../../state/api.ts';
import { update, useFlow } from '../../state/flow.ts';
import { importConversations } from '../../state/navigation.ts';

const PAGE = 30;

export function History(): JSX.Element {
  const filter = useFlow((flow) => flow.filter);
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useReply('listHistory', { filter, limit }, true);

  return (
    <Page
      title="History"
      tools={<Button onClick={() => void importConversations()}>Import conversations…</Button>}
    >
      <input
        type="search"
        aria-label="Filter the history"
        placeholder="Filter by result, client, version, date, note or run id"
        value={filter}
        onChange={({ target }) => update({ filter: target.value })}
      />
      <Pending data={data} error={error}>
        Opening the history…
      </Pending>
      {data?.entries.length === 0 && (
        <p className="empty">
          {filter
            ? 'Nothing matches.'
            : 'No runs yet. A rehearsal is free, and takes a few seconds.'}
        </p>
      )}
      {data && <HistoryTable label="Results" entries={data.entries} />}
      {data?.hasMore && <Button onClick={() => setLimit(limit + PAGE)}>Show older results</Button>}
    </Page>
  );
}
