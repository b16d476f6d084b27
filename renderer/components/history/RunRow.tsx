import type { JSX } from 'react';
import { formatCount } from '#shared/base/figures.ts';
import { capitalize } from '#shared/base/text.ts';
import { formatLocal } from '#shared/base/time.ts';
import { describeKind, describeVersions } from '#shared/report/describe.ts';
import { describeListPrice, formatRequests } from '#shared/report/key-figures.ts';
import { clientName, type RunSummary } from '#shared/report/summary.ts';
import { isFree } from '#shared/run/modes.ts';
import type { Count } from '#shared/trace/tokens.ts';
import { deleteRun, openRun } from '../../state/navigation.ts';
import { Button } from '../Button.tsx';
import { DeleteButton } from '../Dialog.tsx';
import { Status } from '../Status.tsx';
import { Breakable } from '../Table.tsx';

/** The launch benchmark waits for the text that carries this. */
const TIMED = { elementtiming: 'history' };

export const NOTHING_SPENT = <td className="figure muted">nothing</td>;

function Spent({ run: { mode, verdict, cost } }: { run: RunSummary }): JSX.Element {
  if (isFree(mode)) return NOTHING_SPENT;
  // A run's summary is stored as it starts and as it ends, so in between its count is out of date.
  if (!cost || verdict === 'running') return <td className="figure muted">–</td>;
  const count = formatRequests(cost);
  const price = describeListPrice(cost);
  return (
    <td className="figure">
      {count} {count === '1' ? 'request' : 'requests'}
      {price && <small title="An estimate at API list price. It is not a bill.">{price}</small>}
    </td>
  );
}

/** A dash stands where no request could be compared with an earlier one, which is not a loss of 0. */
export function Lost({ tokens = null }: { tokens?: Count }): JSX.Element {
  if (tokens === null) return <td className="figure muted">–</td>;
  return <td className={tokens > 0 ? 'figure loss' : 'figure'}>{formatCount(tokens)}</td>;
}

export function Started({ at }: { at: string }): JSX.Element {
  return (
    <small {...TIMED}>
      <time>{formatLocal(at)}</time>
    </small>
  );
}

/** A row has room for only one, and an adapter's version settles that of its Claude Code. */
function versionOf({ runtime: { adapter, claude_code } }: RunSummary): string | null {
  if (adapter) return `adapter ${adapter}`;
  return claude_code && `Claude Code ${claude_code}`;
}

/** With `trial`, the run is a trial of the search above it, and goes by that name. */
export function RunRow({ run, trial }: { run: RunSummary; trial?: string }): JSX.Element {
  const { id, verdict, mode, model, runtime, note, alerts = [] } = run;
  const hasEnded = verdict !== 'running';
  const consequence = trial
    ? 'The search that it belongs to is deleted too, and the other trials stay.'
    : 'Its token counts and logs are deleted with it.';
  return (
    <tr className={trial ? 'trial' : undefined}>
      <td>
        <Status status={verdict} />
        {alerts.map((alert) => (
          <small key={alert} className="alert">
            {capitalize(alert)}
          </small>
        ))}
      </td>
      <th scope="row">
        <Button look="link" onClick={() => openRun(id)}>
          <Breakable text={trial ?? capitalize(describeKind(run))} />
        </Button>
        {mode === 'live' && <i className="live-dot" />}
        <Started at={run.started_at} />
        {note && <small className="note">{note}</small>}
        {hasEnded && run.lacks_after_reading && (
          <small>
            <Button look="link" onClick={() => openRun(id, 'after')}>
              Add usage after
            </Button>
          </small>
        )}
      </th>
      <td>
        {!trial && clientName(run)}
        <small className="version" title={`${model}, ${describeVersions(runtime)}`}>
          {versionOf(run)}
        </small>
      </td>
      <Spent run={run} />
      <Lost tokens={hasEnded ? run.lost_tokens : null} />
      <td>
        {hasEnded && (
          <DeleteButton what={`run ${id}`} consequence={consequence} remove={() => deleteRun(id)} />
        )}
      </td>
    </tr>
  );
}
