// An audit's findings, each with its history: when it last happened, where, and whether it has stopped.
import { unique } from '../base/collections.ts';
import { addPart, keyOf, newFinding, type Finding } from '../cache/findings.ts';
import type { CauseName } from '../cache/causes.ts';
import type { WasteName } from '../cache/wastes.ts';
import type { ClientKind, DatedPart, RequestRow } from './rows.ts';

const UNLIKELY = 0.05;

export interface AuditFinding extends Omit<Finding, 'requests' | 'projected' | 'recurrence'> {
  /** Tells it from the other findings of its kind and cause. */
  name: CauseName | WasteName;
  request_count: number;
  /** This can be after the span's end. */
  last_at: string | null;
  /** Of Claude Code, the last time that it happened. */
  last_version: string | null;
  /** Those of the span, by their aliases, the latest first. */
  sessions: string[];
  clients: ClientKind[];
  /** How many sessions that could have had it began after `last_at`. */
  sessions_since: number;
  has_stopped: boolean;
}

type Group = Pick<RequestRow, 'at' | 'session' | 'client' | 'lost_tokens'> & { parts: DatedPart[] };

interface Session {
  startedAt: number;
  isJudged: boolean;
}

interface Occurrence {
  part: DatedPart;
  session: Session;
  client: ClientKind;
  /** Null after the span's end, where it is history and in no figure. */
  alias: string | null;
}

/** How likely it is that all the sessions that had it are among the earlier ones by chance alone. */
function chanceOfNoneLater(affected: number, later: number, all: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < affected; drawn += 1) chance *= (all - later - drawn) / (all - drawn);
  return chance;
}

/** Its requests come in bursts, so it is the sessions that count as chances for it to happen. */
function historyOf(
  occurrences: Occurrence[],
  last: DatedPart,
  sessions: Session[],
): Pick<AuditFinding, 'last_at' | 'last_version' | 'sessions_since' | 'has_stopped'> {
  const affected = new Set(occurrences.map(({ session }) => session));
  // A session in which no request continued another could not have lost anything.
  const chances = sessions.filter((one) => 'waste' in last || one.isJudged || affected.has(one));
  const later = chances.filter(({ startedAt }) => startedAt > (last.at ?? Infinity)).length;
  return {
    last_at: last.at === undefined ? null : new Date(last.at).toISOString(),
    last_version: last.version ?? null,
    sessions_since: later,
    has_stopped: chanceOfNoneLater(affected.size, later, chances.length) < UNLIKELY,
  };
}

/** Null if it only happened after the span. */
function findingOf(occurrences: Occurrence[], sessions: Session[]): AuditFinding | null {
  const latestFirst = occurrences.toSorted((a, b) => (b.part.at ?? 0) - (a.part.at ?? 0));
  const inSpan = latestFirst.filter(({ alias }) => alias !== null);
  const last = latestFirst[0]?.part;
  if (!last || inSpan.length === 0) return null;
  const finding = newFinding(last, { route: 'unknown', claudeCode: last.version ?? null });
  for (const { part } of inSpan) addPart(finding, part);
  const { requests: _, projected: __, recurrence: ___, ...figures } = finding;
  return {
    ...figures,
    name: 'waste' in last ? last.waste : last.diagnosis.name,
    request_count: inSpan.length,
    sessions: unique(inSpan.flatMap(({ alias }) => alias ?? [])),
    clients: unique(inSpan.map(({ client }) => client)),
    ...historyOf(occurrences, last, sessions),
  };
}

/** Takes groups of requests, oldest first. */
export class AuditFindings {
  readonly #occurrences = new Map<string, Occurrence[]>();
  readonly #sessions = new Map<string | null, Session>();

  add(group: Group, alias: Occurrence['alias']): void {
    const session = this.#sessions.get(group.session) ?? {
      startedAt: group.at ?? 0,
      isJudged: false,
    };
    session.isJudged ||= group.lost_tokens !== null;
    this.#sessions.set(group.session, session);
    for (const part of group.parts) {
      const key = keyOf(part);
      const earlier = this.#occurrences.get(key) ?? [];
      earlier.push({ part, session, client: group.client, alias });
      this.#occurrences.set(key, earlier);
    }
  }

  /** In no order. */
  list(): AuditFinding[] {
    const sessions = [...this.#sessions.values()];
    return [...this.#occurrences.values()].flatMap((all) => findingOf(all, sessions) ?? []);
  }
}
