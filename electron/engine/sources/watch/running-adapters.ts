// Adapters that were running before the watch. A client's daemon would hand its prompts to one.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { throwIfFault, whatHappened, type Fault } from '#shared/fault.ts';
import type { Notice } from '#shared/schemas.ts';
import type { JobControl } from '../../jobs/control.ts';
import { runningProcesses, workingFolderOf } from '../../platform/process-table.ts';

const ADAPTER = /claude-(?:agent|code)-acp(?:[\\/]dist[\\/]index\.js)?$/;

/** The ids of those in the client's folder, or in the project above it. */
function adaptersRunningIn(cwd: string, home: string): number[] {
  const folder = realpathSync(cwd);
  return runningProcesses().flatMap(({ pid, words }) => {
    const said = words();
    if (!said.slice(0, 2).some((word) => ADAPTER.test(word)) || said.includes('--cli')) return [];
    const own = workingFolderOf(pid);
    const isProject = folder.startsWith(own + sep) && !(home + sep).startsWith(own + sep);
    return own === folder || isProject ? pid : [];
  });
}

/** Throws unless there is none, or the operator says that the client will not use it. */
export async function assertNoRunningAdapter(
  cwd: string,
  home: string,
  isAllowed: boolean,
  { confirm }: JobControl,
): Promise<Notice | null> {
  const ids = adaptersRunningIn(cwd, home);
  if (ids.length === 0) return null;
  const fault: Fault = { code: 'adapter_running', detail: `It is process ${ids.join(', ')}` };
  if (
    !isAllowed &&
    !(await confirm?.(`${whatHappened(fault)} Go on, as your client will not use it?`))
  )
    throwIfFault(fault);
  return {
    code: 'adapter_running',
    message:
      'Another adapter was running in the client’s folder. By the operator’s word, the client did not use it.',
  };
}
