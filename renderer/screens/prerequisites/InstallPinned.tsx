import type { JSX } from 'react';
import { PINNED } from '#shared/base/pin.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { Button } from '../../components/Button.tsx';
import { Problem } from '../../components/Notice.tsx';
import { useAction } from '../../state/api.ts';
import { useFlow } from '../../state/flow.ts';
import { chooseRelease } from '../../state/form.ts';
import { cancelWork, checkPrerequisites } from '../../state/runs.ts';

export function InstallPinned(): JSX.Element {
  const { perform, error } = useAction();
  const activity = useFlow(({ jobs }) => jobs.install?.activity);
  const install = (): void => perform(() => chooseRelease(PINNED.adapter).then(checkPrerequisites));
  return (
    <div className="stack tight">
      <div className="row">
        <Button onClick={activity ? cancelWork : install}>
          {activity ? 'Stop' : `Install ${PINNED.adapter} for the console`}
        </Button>
        <output className="muted">{activity ?? DOWNLOAD}</output>
      </div>
      <Problem error={error} />
    </div>
  );
}
