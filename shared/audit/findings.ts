// An audit's findings, each with its history: when it last happened, where, and whether it has stopped.
import { addPart, keyOf, newFinding, type Finding } from '../cache/findings.ts';
import type { CauseName } from '../cache/causes.ts';
import type { WasteName } from '../cache/wastes.ts';
import type { ClientKind, DatedPart } from './rows.ts';
import type { SessionTally } from './schema.ts';

/** If so many were to be expected and none came, chance is an unlikely reason (under 5%). */
const EXPECTED_TO_HAVE_STOPPED = 3;

export interface AuditFinding extends Omit<Finding, 'requests' | 'projected' | 'recurrence'> {
  /** Tells it from the other findings of its kind and cause. */
  name: CauseName | WasteName;
  request_count: number;
  last_at: string | null;
  /** Of Claude Code, the last time that it happened. */
  last_version: string | null;
  /** By their aliases, the latest first. */
  sessions: string[];
  clients: ClientKind[];
  /** How many of the span's sessions began after that. */
  sessions_since: number;
  has_stopped: boolean;
}

interface Occurrence {
  part: DatedPart;
  session: string;
  client: ClientKind;
}

function findingOf(
  occurrences: Occurrence[],
  last: DatedPart,
  sessions: SessionTally[],
): AuditFinding {
  const finding = newFinding(last, { route: 'unknown', claudeCode: last.version ?? null });
  for (const { part } of occurrences) addPart(finding, part);
  const { requests: _, projected: __, recurrence: ___, ...figures } = finding;
  const own = [...new Set(occurrences.map(({ session }) => session))];
  const last_at = last.at === undefined ? null : new Date(last.at).toISOString();
  const later = sessions.filter(({ started_at }) => last_at && started_at && started_at > last_at);
  // Its requests come in bursts, so it is the sessions that count as chances for it to happen.
  const expected = (later.length * own.length) / (sessions.length - later.length);
  return {
    ...figures,
    name: 'waste' in last ? last.waste : last.diagnosis.name,
    request_count: occurrences.length,
    last_at,
    last_version: last.version ?? null,
    sessions: own,
    clients: [...new Set(occurrences.map(({ client }) => client))],
    sessions_since: later.length,
    has_stopped: expected >= EXPECTED_TO_HAVE_STOPPED,
  };
}

export class AuditFindings {
  readonly #occurrences = new Map<string, Occurrence[]>();

  add(part: DatedPart, session: string, client: ClientKind): void {
    const key = keyOf(part);
    const earlier = this.#occurrences.get(key) ?? [];
    earlier.push({ part, session, client });
    this.#occurrences.set(key, earlier);
  }

  /** In no order. `sessions` are all those of the span. */
  among(sessions: SessionTally[]): AuditFinding[] {
    const findings: AuditFinding[] = [];
    for (const occurrences of this.#occurrences.values()) {
      const [latest] = occurrences.sort((a, b) => (b.part.at ?? 0) - (a.part.at ?? 0));
      if (latest) findings.push(findingOf(occurrences, latest.part, sessions));
    }
    return findings;
  }
}
