import type { JSX } from 'react';
import { isUnpinned } from '#shared/base/pin.ts';
import type { Route } from '#shared/cache/routes.ts';
import type { Report } from '#shared/report/schema.ts';
import { CLAIMS, claimOf, type ReportMode } from '#shared/run/modes.ts';

const BEFORE_START = {
  live: 'spends some of your plan’s allowance, but only after you have agreed.',
  rehearsal: 'free. Claude Code talks to a local simulator, and nothing reaches Anthropic.',
  replay: 'free. It plays a recording, and starts no program.',
};

interface Props {
  mode: ReportMode;
  /** Before there is a result, the banner says what the mode costs, and not what it proves. */
  hasResult: boolean;
  route?: Route;
  runtime?: Parameters<typeof isUnpinned>[0];
}

export function ModeBanner({ mode, hasResult, route, runtime }: Props): JSX.Element {
  return (
    <header className={`mode ${mode}`}>
      <p>
        <strong>{CLAIMS[mode].name}:</strong>{' '}
        {hasResult || mode === 'imported' ? claimOf(mode, route) : BEFORE_START[mode]}
      </p>
      {runtime && isUnpinned(runtime) && <span className="tag">Not the pinned versions</span>}
    </header>
  );
}

export function ReportBanner({ report }: { report: Report }): JSX.Element {
  const { mode, client, runtime } = report;
  return <ModeBanner hasResult mode={mode} route={client.route} runtime={runtime} />;
}
