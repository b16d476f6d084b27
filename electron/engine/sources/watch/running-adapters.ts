// Adapters that were running before the watch. A client's daemon would hand its prompts to one.
import { realpathSync } from 'node:fs';
import { throwIfFault, whatHappened, type Fault } from '#shared/messages/fault.ts';
import type { Warning } from '#shared/messages/warnings.ts';
import type { JobControl } from '../../context/control.ts';
import { SYSTEM } from '../../platform/current.ts';
import { isInside } from '../../platform/paths.ts';

/** The script's path can hold spaces, but none before a flag. */
const ADAPTER = /^(?:(?! -).)*claude-(?:agent|code)-acp(?:\/dist\/index\.js)?(?: |$)(?!.*--cli)/;

/** The ids of those in the client's folder, or in the project above it. */
async function adaptersRunningIn(cwd: string, home: string): Promise<number[]> {
  const folder = realpathSync(cwd);
  const running = (await SYSTEM.processes?.()) ?? [];
  const ids: number[] = [];
  for (const { pid, files } of running.filter(({ commandLine }) => ADAPTER.test(commandLine()))) {
    const { workingFolder: own } = await files();
    const isProject = own !== '' && isInside(folder, own) && !isInside(home, own);
    if (own === folder || isProject) ids.push(pid);
  }
  return ids;
}

/** Throws unless there is none, or the operator says that the client will not use it. */
export async function assertNoRunningAdapter(
  cwd: string,
  home: string,
  isAllowed: boolean,
  { confirm }: JobControl,
): Promise<Warning | null> {
  const ids = await adaptersRunningIn(cwd, home);
  if (ids.length === 0) return null;
  const fault: Fault = { code: 'adapter_running', detail: `Its process id is ${ids.join(', ')}` };
  if (
    !isAllowed &&
    !(await confirm?.(
      `${whatHappened(fault)} Continue, because your client will not use that adapter?`,
    ))
  )
    throwIfFault(fault);
  return { code: 'adapter_running' };
}
