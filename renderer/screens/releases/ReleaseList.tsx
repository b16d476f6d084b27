import type { JSX } from 'react';
import { formatSize } from '#shared/releases/release.ts';
import { Button } from '../../components/Button.tsx';
import { Notice, Pending, Problem } from '../../components/Notice.tsx';
import { Scroller } from '../../components/content.tsx';
import { ask, useAction, useReply } from '../../state/api.ts';
import { chooseRelease } from '../../state/form.ts';
import { showingErrors } from '../../state/navigation.ts';
import { newRun } from '../../state/runs.ts';

function runOn(version: string): Promise<void> {
  return showingErrors(() => chooseRelease(version).then(() => newRun()));
}

export function ReleaseList({ isBusy }: { isBusy: boolean }): JSX.Element {
  const { data, error } = useReply('listReleases', undefined);
  const action = useAction();
  if (!data) return <Pending error={error}>Asking npm…</Pending>;
  return (
    <div className="stack tight">
      {data.problem && <Notice tone="warning">{data.problem}</Notice>}
      <Problem error={action.error} />
      <Scroller label="Known releases" className="requests">
        <table>
          <thead>
            <tr>
              {['Release', 'Claude Code', 'Installed', 'Actions'].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {data.releases.toReversed().map(({ version, claude_code, bytes, installed }) => (
              <tr key={version}>
                <th scope="row">{version}</th>
                <td>{claude_code ?? 'unknown'}</td>
                <td>{formatSize(bytes)}</td>
                <td>
                  <div className="row">
                    <Button
                      look="link"
                      disabled={isBusy}
                      onClick={() => action.perform(() => runOn(version))}
                    >
                      {installed ? 'Use' : 'Install and use'} {version}
                    </Button>
                    {installed && (
                      <Button
                        look="link"
                        disabled={isBusy}
                        onClick={() => action.perform(() => ask('removeRelease', version))}
                      >
                        Remove {version}
                      </Button>
                    )}
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </div>
  );
}
