// A store of format 1 kept each connection's sums and not its messages. They are carried over as
// they were, and the reducer starts from them.
import type { Inspection } from '../procedure/run.ts';
import type { ProtocolLog } from './protocol-log.ts';
import type { TracedRequest } from './requests.ts';
import {
  newConnection,
  newSession,
  newTurn,
  requestsOf,
  type Connection,
  type Session,
  type Turn,
} from './session.ts';

type OldTurn = Omit<Turn, 'question' | 'replies' | 'token_fields'> & {
  token_fields: Partial<Turn['token_fields']>;
};

export interface MigratedConnection {
  session: Pick<Session, 'usage' | 'resolved_model' | 'overage'> &
    Pick<Connection, 'agent_version' | 'fault' | 'ended'> & {
      turns: OldTurn[];
      refused_methods: string[];
    };
  inspection: Inspection | null;
  log: ProtocolLog | null;
}

export function restoreConnection(
  number: number,
  summary: MigratedConnection,
): { connection: Connection; requests: TracedRequest[] } {
  const { agent_version, fault, ended, refused_methods, ...kept } = summary.session;
  const turns = kept.turns.map((turn) => {
    const blank = newTurn();
    return { ...blank, ...turn, token_fields: { ...blank.token_fields, ...turn.token_fields } };
  });
  const session = { ...newSession(), ...kept, turns };
  const requests = turns.flatMap((turn) =>
    requestsOf(session, turn).map((usage): TracedRequest => ({
      session: session.usage.native_session_id,
      purpose: 'prompt',
      at: Date.parse(turn.sent_at ?? ''),
      usage,
      origin: {
        connection: number,
        session,
        turn,
        settings: {},
        resolved_model: session.resolved_model,
        follows_compaction: false,
      },
    })),
  );
  const known = {
    agent_version,
    fault,
    ended,
    asked_methods: refused_methods,
    sessions: [session],
  };
  return { connection: { ...newConnection(), ...known, migrated: summary }, requests };
}
