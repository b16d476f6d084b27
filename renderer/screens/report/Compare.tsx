import { useState, type JSX } from 'react';
import { describeVersions } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { statusLabel } from '#shared/text.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Export } from '../../components/Export.tsx';
import { Notice, Pending, Problem } from '../../components/Notice.tsx';
import { toneOf } from '../../components/Status.tsx';
import { DataTable } from '../../components/content.tsx';
import { Field } from '../../components/fields.tsx';
import { formatLocal } from '../../components/time.ts';
import { useReply } from '../../state/api.ts';

const OFFERED_RUNS = 200;

function Result(pair: { baseline: string; run: string }): JSX.Element {
  const { data, error } = useReply('compareRuns', pair);
  if (!data) return <Problem error={error} />;
  return (
    <>
      <Notice tone={toneOf(data.result)}>
        <h3>{statusLabel(data.result)}</h3>
        {[...data.obstacles, ...data.evidence].map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Notice>
      <DataTable label="Comparison" table={data.table} />
      <Export document={{ of: 'comparison', ...pair, format: 'md' }} />
    </>
  );
}

function Picker({ report }: { report: Report }): JSX.Element {
  const { data, error } = useReply('listRuns', { filter: '', limit: OFFERED_RUNS });
  const [chosen, setChosen] = useState<string>();
  if (!data) return <Pending error={error}>Opening the history…</Pending>;

  const others = data.filter(({ id }) => id !== report.id);
  const likeliest = others.find(
    ({ mode, model, runtime }) => mode === report.mode && model === report.model && runtime.pinned,
  );
  const baseline = chosen ?? (likeliest ?? others[0])?.id;
  if (!baseline)
    return (
      <p className="empty">There is no other run yet. Make one with the version to compare.</p>
    );
  return (
    <>
      <Field label="Baseline">
        {(link) => (
          <select {...link} value={baseline} onChange={({ target }) => setChosen(target.value)}>
            {others.map(({ id, started_at, mode, verdict, runtime }) => (
              <option key={id} value={id}>
                {formatLocal(started_at)}: {mode}, {verdict}, {describeVersions(runtime)}
              </option>
            ))}
          </select>
        )}
      </Field>
      <Result baseline={baseline} run={report.id} />
    </>
  );
}

export function Compare({ report }: { report: Report }): JSX.Element {
  return (
    <Dialog title={`Compare run ${report.id} with a baseline`} opener={{ children: 'Compare…' }}>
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
