// Where the guard sees no processes, a job that depends on that is refused.
import type { Fault } from '#shared/messages/fault.ts';
import type { Program } from '../platform/child.ts';
import type { System } from '../platform/system.ts';

/** A watched client, its hooks and its tools can each start a Claude Code. */
export function watchRefusal({ name, processes }: System): Fault | null {
  if (processes) return null;
  const detail = `${name} does not show which programs a client starts, so a client cannot be watched there`;
  return { code: 'system_unsupported', detail };
}

/** The console's own sessions have no tools, and no hooks but an administrator's. */
export function liveRefusal(
  { name, processes }: System,
  adapter: Pick<Program, 'command'>,
  hasManagedHooks: boolean,
): Fault | null {
  if (processes) return null;
  if (hasManagedHooks) {
    const detail = `Managed settings run hooks, and ${name} does not show which programs those start`;
    return { code: 'system_unsupported', detail };
  }
  if (/(?:^node|\.exe)$/i.test(adapter.command)) return null;
  const detail =
    'The adapter is behind a wrapper script, and on this system it could keep running after ACP Qualify quits';
  return { code: 'system_unsupported', detail };
}
