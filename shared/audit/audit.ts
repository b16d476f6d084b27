// Where the tokens of many session files went.
import { Findings, partsOf, type Finding } from '../cache/findings.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import type { Notice } from '../messages/warnings.ts';
import { HOUR, formatLocal } from '../base/time.ts';
import type { SessionTally, Summary, Tally } from './schema.ts';
import { CLIENT_KINDS, type KeptFile, type KeptRequest } from './session-file.ts';
import { addTo, countedOf, newTally, tallyIn, worstFirst } from './tally.ts';

/** In epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

export type NamedTally = Tally & { name: string };

/** It can be exported as it is: sessions and projects go by aliases. */
export interface Audit extends Summary {
  since: string | null;
  findings: (Omit<Finding, 'requests'> & { request_count: number })[];
  projects: NamedTally[];
  clients: NamedTally[];
  warnings: Notice[];
}

/** What only the operator's own screen gets. */
export interface AuditView {
  audit: Audit;
  /** By alias: a project's name, and a session's key in the store. */
  projectNames: Record<string, string>;
  sessionKeys: Record<string, string>;
  /** For each quarter of an hour with requests. */
  timeline: (Tally & { time: number })[];
}

/** No time zone's day begins within one. */
export const QUARTER = HOUR / 4;

export function isWithin({ from, to }: Span, at: number | null): boolean {
  return at === null ? from <= 0 : at >= from && at < to;
}

/** Takes one request after another, and counts each message once. */
export class Auditor {
  readonly #seen = new Set<string | null>();
  readonly #findings = new Findings();
  readonly #totals = newTally();
  readonly #days = new Map<string, Audit['days'][number]>();
  readonly #quarters = new Map<number, AuditView['timeline'][number] & { day: string }>();
  readonly #projects = new Map<string, NamedTally>();
  readonly #models = new Map<string, NamedTally>();
  readonly #clients = new Map<string, NamedTally>();
  readonly #sessions = new Map<string, SessionTally>();
  readonly #projectNames: Record<string, string> = {};
  readonly #span: Span;

  constructor(span: Span) {
    this.#span = span;
  }

  add(
    file: Pick<KeptFile, 'project' | 'project_name'>,
    requests: [Pick<KeptRequest, 'client'>, JudgedRequest][],
  ): void {
    const parts = partsOf(requests.map(([, judged]) => judged));
    for (const [index, [{ client }, judged]] of requests.entries()) {
      const { at, message, usage, purpose, session } = judged.request;
      if (!isWithin(this.#span, at) || (message && this.#seen.has(message))) continue;
      this.#seen.add(message);
      const project = tallyIn(this.#projects, file.project, () => ({
        name: `project-${this.#projects.size + 1}`,
      }));
      this.#projectNames[project.name] = file.project_name;
      const own = tallyIn(this.#sessions, session ?? '', () => ({
        session: `session-${this.#sessions.size + 1}`,
        project: project.name,
        started_at: at === null ? null : new Date(at).toISOString(),
        subagent_requests: 0,
      }));
      if (purpose === 'subagent') own.subagent_requests += 1;
      const model = usage.model ?? 'unknown';
      const tallies = [
        this.#totals,
        project,
        own,
        tallyIn(this.#models, model, () => ({ name: model })),
        tallyIn(this.#clients, client, () => ({ name: CLIENT_KINDS[client] })),
        ...this.#timesOf(at),
      ];
      const counted = countedOf(judged);
      for (const tally of tallies) addTo(tally, counted);
      this.#findings.add(parts[index] ?? [], this.#totals.requests);
    }
  }

  result(warnings: Notice[]): AuditView {
    const ranked = <T extends Tally>(tallies: Map<string, T>): T[] =>
      [...tallies.values()].sort(worstFirst);
    const { from } = this.#span;
    return {
      audit: {
        since: from > 0 ? new Date(from).toISOString() : null,
        totals: this.#totals,
        findings: this.#findings
          .ranked()
          .map(({ requests, ...finding }) => ({ ...finding, request_count: requests.length })),
        days: [...this.#days.values()].sort((a, b) => a.day.localeCompare(b.day)),
        projects: ranked(this.#projects),
        models: ranked(this.#models),
        clients: ranked(this.#clients),
        sessions: ranked(this.#sessions),
        warnings,
      },
      projectNames: this.#projectNames,
      sessionKeys: Object.fromEntries(
        [...this.#sessions].map(([key, { session }]) => [session, key]),
      ),
      timeline: [...this.#quarters.values()],
    };
  }

  #timesOf(at: number | null): Tally[] {
    const time = at === null ? null : at - (at % QUARTER);
    const quarter =
      time === null
        ? null
        : tallyIn(this.#quarters, time, () => ({ time, day: formatLocal(time).slice(0, 10) }));
    const day = quarter?.day ?? 'undated';
    return [tallyIn(this.#days, day, () => ({ day })), ...(quarter ? [quarter] : [])];
  }
}

export const ALL_TIME: Span = { from: 0, to: Number.MAX_SAFE_INTEGER };

/** For an import, whose sessions keep the aliases that its requests have. */
export function summaryOf(judged: JudgedRequest[]): Summary {
  const auditor = new Auditor(ALL_TIME);
  auditor.add(
    { project: '', project_name: '' },
    judged.map((one) => [{ client: 'unknown' }, one]),
  );
  const { audit, sessionKeys } = auditor.result([]);
  return {
    ...audit,
    sessions: audit.sessions.map((one) => ({
      ...one,
      session: sessionKeys[one.session] || 'none',
    })),
  };
}
