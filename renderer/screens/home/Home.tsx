import type { JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { Problem } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { HistoryTable } from '../../components/history/HistoryTable.tsx';
import { useReply } from '../../state/api.ts';
import { importConversations, showScreen } from '../../state/navigation.ts';
import { QualifyCard, WatchCard } from './StartCards.tsx';

const RECENT = 5;

function Recent(): JSX.Element {
  // A store that cannot be opened is told here, before any step is taken.
  const { data, error } = useReply('listHistory', { filter: '', limit: RECENT });
  return (
    <section className="stack tight">
      <div className="row apart">
        <h2>Recent results</h2>
        <Button look="link" onClick={() => void importConversations()}>
          Import conversations…
        </Button>
      </div>
      <Problem error={error} />
      {data?.entries.length === 0 && (
        <p className="empty">
          No results yet. To check a past conversation, drop its Claude Code session file or its ACP
          log on this window.
        </p>
      )}
      {data && <HistoryTable label="Recent results" entries={data.entries} />}
      {data?.hasMore && (
        <p>
          <Button look="link" onClick={() => showScreen('history')}>
            Show all results
          </Button>
        </p>
      )}
    </section>
  );
}

export function Home(): JSX.Element {
  return (
    <Page
      title="Does your client hit the prompt cache?"
      lead="A conversation that misses the cache pays for its whole history on every turn. ACP Qualify finds the misses, shows their cause and tests a fix."
    >
      <div className="starts">
        <QualifyCard />
        <WatchCard />
      </div>
      <Recent />
    </Page>
  );
}
