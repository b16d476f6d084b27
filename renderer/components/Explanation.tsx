// Why one request lost the cache: each cause, with its remedy and the place in the prompt.
import type { JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import type { Cause } from '#shared/cache/causes.ts';
import { describeCause } from '#shared/report/describe-findings.ts';
import type { RequestRow } from '#shared/report/requests.ts';
import type { Report } from '#shared/report/schema.ts';
import { useReply } from '../state/api.ts';
import { Diff } from './Diff.tsx';
import { Problem } from './Notice.tsx';

function CauseAndRemedy({ cause }: { cause: Cause }): JSX.Element {
  return (
    <>
      <p>{describeCause({ ...cause, cause: cause.code })}</p>
      <p>
        <strong>Fix:</strong> {cause.remedy}
      </p>
    </>
  );
}

function Differences({
  id,
  row: { index, request },
}: {
  id: string;
  row: RequestRow;
}): JSX.Element {
  const { data: diffs, error } = useReply('inspectRequest', { id, index });
  const { differences, continues } = request;
  return (
    <div className="stack">
      {differences.map(({ cause, tokens }, at) => {
        const diff = diffs?.[at];
        return (
          <div key={cause.message} className="stack tight">
            {differences.length > 1 && (
              <h3>
                Cause {at + 1} of {differences.length} would lose {plural(tokens, 'token')} by
                itself
              </h3>
            )}
            <CauseAndRemedy cause={cause} />
            {diff && (
              <Diff
                diff={diff}
                from={`request ${Number(continues) + 1}`}
                to={`request ${index + 1}`}
              />
            )}
          </div>
        );
      })}
      <Problem error={error} />
    </div>
  );
}

export function Explanation({ report, row }: { report: Report; row: RequestRow }): JSX.Element {
  const { cause, differences } = row.request;
  if (differences.some(({ block }) => block !== null))
    return <Differences id={report.id} row={row} />;
  return <div className="stack tight">{cause && <CauseAndRemedy cause={cause} />}</div>;
}
