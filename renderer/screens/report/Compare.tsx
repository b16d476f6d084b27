import { useState, type JSX } from 'react';
import { comparisonDocument } from '#shared/comparison/compare.ts';
import { describeVersions } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Document } from '../../components/Document.tsx';
import { ExportMenu } from '../../components/export/ExportMenu.tsx';
import { Pending, Problem } from '../../components/Notice.tsx';
import { Field, TextField } from '../../components/fields.tsx';
import { useReply } from '../../state/api.ts';

function Result(pair: { baseline: string; run: string }): JSX.Element {
  const { data, error } = useReply('compareRuns', pair);
  if (!data) return <Problem error={error} />;
  return (
    <>
      <Document blocks={comparisonDocument(data).blocks} />
      <div>
        <ExportMenu choices={[{ of: 'comparison', ...pair, format: 'md' }]} />
      </div>
    </>
  );
}

function Picker({ report }: { report: Report }): JSX.Element {
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<string>();
  const { data, error } = useReply('listBaselines', { run: report.id, filter }, true);
  if (!data) return <Pending error={error}>Opening the history…</Pending>;

  const { runs: others, suggested } = data;
  const baseline = others.find(({ id }) => id === chosen)?.id ?? suggested ?? '';
  if (others.length === 0 && !filter)
    return <p className="empty">There is no other run to compare with yet.</p>;
  return (
    <>
      <TextField label="Search all runs" type="search" value={filter} onChange={setFilter} />
      <Field label="Baseline">
        {(link) => (
          <select {...link} value={baseline} onChange={({ target }) => setChosen(target.value)}>
            {!baseline && <option value="">Choose a run</option>}
            {others.map(({ id, started_at, mode, verdict, client, runtime }) => (
              <option key={id} value={id}>
                {formatLocal(started_at)}: {[client, mode, verdict].filter(Boolean).join(', ')},{' '}
                {describeVersions(runtime)} ({id})
              </option>
            ))}
          </select>
        )}
      </Field>
      {baseline ? (
        <Result baseline={baseline} run={report.id} />
      ) : (
        <p className="empty">
          {others.length > 0
            ? 'No earlier run had the same options. Choose a baseline yourself.'
            : 'No run matches.'}
        </p>
      )}
    </>
  );
}

export function Compare({ report }: { report: Report }): JSX.Element {
  return (
    <Dialog
      title={`Compare run ${report.id} with a baseline`}
      opener={{ look: 'quiet', children: 'Compare…' }}
    >
      {(close) => (
        <>
          <Picker report={report} />
          <div className="row end">
            <Button onClick={close}>Close</Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
