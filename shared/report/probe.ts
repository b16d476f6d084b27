// The verdict on a probe. It passes if the agent answers, whatever its cache does.
import type { Fault } from '../messages/fault.ts';
import type { ReasonCode } from '../messages/reasons.ts';
import { newConnection, type Connection } from '../requests/connection.ts';
import type { Ledger } from '../requests/ledger.ts';
import { turnFault } from '../requests/turn-fault.ts';
import type { ProbeRecord } from '../run/record.ts';
import type { Assessment } from './assessment.ts';
import { figureWarnings, turnsOf } from './probe-turns.ts';
import { assessConversations } from './conversations.ts';

const STDERR_LINES = 12;

/** For these, the agent's own last words say more than the code does. */
const UNEXPLAINED: ReasonCode[] = [
  'adapter_exited',
  'adapter_error',
  'bad_request',
  'output_too_large',
];

function withWhatItSaid(fault: Fault, { auth_methods, stderr }: Connection): Fault {
  if (fault.code === 'login_required' && auth_methods.length > 0)
    return { ...fault, detail: `It offers these login methods: ${auth_methods.join(', ')}` };
  if (!UNEXPLAINED.includes(fault.code)) return fault;
  const lastWords = stderr.trim().split('\n').slice(-STDERR_LINES).join(' ');
  const details = [
    fault.detail?.replace(/\.$/, ''),
    lastWords && `Its last output was: ${lastWords}`,
  ];
  return { code: fault.code, detail: details.filter(Boolean).join('. '), advice: 'start_agent' };
}

export function probeFault({ connections, sessions, stop }: Ledger): Fault | null {
  const [connection = newConnection()] = connections;
  const failed = sessions
    .flatMap(({ turns }) => turns)
    .find((turn) => turn.error !== null || turn.stop_reason === 'cancelled');
  const fault = stop ?? connection.fault ?? (failed ? turnFault(failed) : null);
  if (fault) return withWhatItSaid(fault, connection);
  return connection.ended ? null : { code: 'interrupted' };
}

export function assessProbe(record: ProbeRecord, ledger: Ledger): Assessment {
  const { judged, fields } = assessConversations(record, ledger);
  return {
    fault: probeFault(ledger),
    judged,
    findings: [],
    warnings: figureWarnings(turnsOf(ledger)),
    fields: {
      ...fields,
      not_proven: ['That the agent hits the cache. A probe only shows what the agent reports.'],
    },
  };
}
