import type { JSX } from 'react';
import { isUnpinned } from '#shared/base/pin.ts';
import { CLAIMS, claimOf } from '#shared/run/modes.ts';
import { readinessIn, reportIn, useFlow } from '../state/flow.ts';

const BEFORE_LIVE = 'it spends your plan’s allowance, once you have agreed to it.';

export function ModeBanner(): JSX.Element {
  const flow = useFlow();
  const report = reportIn(flow);
  const { mode } = report ?? flow.options;
  const { name } = CLAIMS[mode];
  const claim = claimOf(mode, report?.client.route);
  const runtime =
    report?.runtime ?? (flow.run.step !== 'setup' && readinessIn(flow)?.data?.runtime);
  return (
    <header className={`mode ${mode}`}>
      <p>
        <strong>{name}:</strong> {mode === 'live' && !report ? BEFORE_LIVE : claim}
      </p>
      {runtime && isUnpinned(runtime) && <span className="tag">Unpinned</span>}
    </header>
  );
}
