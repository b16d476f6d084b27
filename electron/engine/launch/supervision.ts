// What stands over the adapters of a job that sends prompts: the guard and, live, the count of requests.
import { throwIfFault, type Fault } from '#shared/messages/fault.ts';
import { processPeer, type Echoes, type Peer } from '../client/peer.ts';
import { Guard } from '../guard/guard.ts';
import { liveRefusal } from '../guard/refusals.ts';
import type { Program } from '../platform/child.ts';
import { SYSTEM } from '../platform/current.ts';
import type { RequestRecorder } from '../request-log/counted-log.ts';
import { LiveRequests } from '../request-log/live-requests.ts';
import type { Stage } from './stage.ts';

export interface Supervision {
  guard: Guard;
  live: LiveRequests | undefined;
  /** Starts an adapter for the console's own client. */
  connect: (program: Program, echoes?: Echoes) => Peer;
  /** Resolves once nothing of the job is running. */
  close: () => Promise<void>;
}

/** `limit` is how many requests the user agreed to. */
export async function supervise(
  { context, rule, isolation }: Stage,
  recorder: RequestRecorder & { stop: (fault: Fault) => void },
  limit: number,
): Promise<Supervision> {
  const guard = await Guard.start(context, rule, (fault) => recorder.stop(fault));
  const live =
    rule.kind === 'counted' ? new LiveRequests(guard, recorder, rule.logsFolder, limit) : undefined;
  const hasManagedHooks = isolation.managed.some((settings) => 'hooks' in settings);
  return {
    guard,
    live,
    connect(program, echoes) {
      if (live) throwIfFault(liveRefusal(SYSTEM, program, hasManagedHooks));
      return processPeer(guard.startChild(program), echoes);
    },
    async close() {
      await guard.close();
      live?.close();
    },
  };
}
