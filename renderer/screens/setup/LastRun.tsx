import type { JSX } from 'react';
import { describeKind } from '#shared/report/describe.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { statusLabel } from '#shared/base/text.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Button } from '../../components/Button.tsx';

/** The launch benchmark waits for the text that carries this. */
const TIMED = { elementtiming: 'history' };

export function LastRun({ run, open }: { run: RunSummary; open: () => void }): JSX.Element {
  return (
    <p className="question">
      <Button look="link" onClick={open}>
        Open the last run
      </Button>
      <small {...TIMED}>
        {statusLabel(run.verdict)}, {describeKind(run)}, {formatLocal(run.started_at)}
      </small>
    </p>
  );
}
