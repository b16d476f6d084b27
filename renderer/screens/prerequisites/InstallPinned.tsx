import type { JSX } from 'react';
import { PINNED } from '#shared/base/pin.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { Button } from '../../components/Button.tsx';
import { hasWorkInProgress, useFlow } from '../../state/flow.ts';
import { chooseRelease } from '../../state/form.ts';
import { showingErrors } from '../../state/navigation.ts';
import { checkPrerequisites } from '../../state/runs.ts';

/** The bar above the page shows the download, and can stop it. */
export function InstallPinned(): JSX.Element {
  const mustWait = useFlow(hasWorkInProgress);
  const install = (): void =>
    void showingErrors(() => chooseRelease(PINNED.adapter).then(checkPrerequisites));
  return (
    <div className="row">
      <Button disabled={mustWait} onClick={install}>
        Install {PINNED.adapter} for ACP Qualify
      </Button>
      <small>{DOWNLOAD}</small>
    </div>
  );
}
