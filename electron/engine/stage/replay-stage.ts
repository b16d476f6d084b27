import { Stop } from '#shared/reasons.ts';
import { replayPeer } from '../replay/player.ts';
import type { Recording } from '../replay/recording.ts';
import type { Stage } from './stage.ts';

export function replayStage({ runtime, connections, stop }: Recording): Stage {
  const remaining = connections.values();
  return {
    prerequisites: { checks: [], runtime, account: null, set_aside: [], notices: [] },
    cwd: '/',
    overridden: [],
    connect() {
      const { value: connection } = remaining.next();
      if (connection) return replayPeer(connection);
      throw stop
        ? new Stop(stop.code, stop.detail)
        : new Stop('recording_mismatch', 'The recording holds no more sessions');
    },
  };
}
