// Where the tokens of many session files went.
import { isOtherVendors } from '../base/models.ts';
import { HOUR, formatLocal } from '../base/time.ts';
import { addPart, keyOf, newFinding, ranked, type Finding } from '../cache/findings.ts';
import type { FindingPart } from '../cache/parts.ts';
import { ANY_AUDIENCE } from '../cache/routes.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import {
  toNotices,
  type Notice,
  type PossibleWarning,
  type Warning,
} from '../messages/warnings.ts';
import { GAPS, NO_GAPS, type Gaps } from '../trace/events.ts';
import { COUNTERS } from '../trace/tokens.ts';
import { CLIENT_KINDS, rowsOf, type RequestRow } from './rows.ts';
import type { SessionTally, Summary, Tally } from './schema.ts';
import { addTo, newTally, tallyIn, worstFirst } from './tally.ts';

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

/** Every UTC offset is a multiple of 15 minutes, so a quarter never spans two local days. */
export const QUARTER = HOUR / 4;

/** The sums of requests that are alike in all that an audit breaks down. `at` is the first one's. */
export interface RequestGroup
  extends Tally, Gaps, Pick<RequestRow, 'at' | 'session' | 'model' | 'client'> {
  /** A digest of the working folder, and that folder's name. */
  project: string;
  project_name: string;
  subagent_requests: number;
  /** The parts of each request that has any. */
  findings: FindingPart[][];
}

/** Takes groups of requests, oldest first, as their aliases are numbered in that order. */
export class Auditor {
  readonly #findings = new Map<string, Finding>();
  readonly #totals = newTally();
  readonly #days = new Map<string, Audit['days'][number]>();
  readonly #quarters = new Map<number, AuditView['timeline'][number] & { day: string }>();
  readonly #projects = new Map<string, NamedTally>();
  readonly #models = new Map<string, NamedTally>();
  readonly #otherModels = new Map<string, NamedTally>();
  readonly #gaps: Gaps = { ...NO_GAPS };
  readonly #clients = new Map<string, NamedTally>();
  readonly #sessions = new Map<string, SessionTally>();
  readonly #projectNames: Record<string, string> = {};
  readonly #span: Span;

  constructor(span: Span) {
    this.#span = span;
  }

  add(group: RequestGroup): void {
    const { at, client } = group;
    const model = group.model ?? 'unknown';
    if (isOtherVendors(group.model)) {
      addTo(
        tallyIn(this.#otherModels, model, () => ({ name: model })),
        group,
      );
      return;
    }
    for (const gap of GAPS) this.#gaps[gap] += group[gap];
    const project = tallyIn(this.#projects, group.project, () => ({
      name: `project-${this.#projects.size + 1}`,
    }));
    this.#projectNames[project.name] = group.project_name;
    const session = tallyIn(this.#sessions, group.session ?? '', () => ({
      session: `session-${this.#sessions.size + 1}`,
      project: project.name,
      started_at: at === null ? null : new Date(at).toISOString(),
      subagent_requests: 0,
    }));
    session.subagent_requests += group.subagent_requests;
    const tallies = [
      this.#totals,
      project,
      session,
      tallyIn(this.#models, model, () => ({ name: model })),
      tallyIn(this.#clients, client, () => ({ name: CLIENT_KINDS[client] })),
      ...this.#timesOf(at),
    ];
    for (const tally of tallies) addTo(tally, group);
    // An audit only counts a finding's requests, so they need no numbers.
    for (const part of group.findings.flat()) {
      const key = keyOf(part);
      const finding = this.#findings.get(key) ?? newFinding(part, ANY_AUDIENCE);
      this.#findings.set(key, finding);
      finding.requests.push(0);
      addPart(finding, part);
    }
  }

  /** What the sums leave out. */
  #gapWarnings(): PossibleWarning[] {
    const found = GAPS.filter((code) => this.#gaps[code] > 0);
    const warnings = found.map((code) => ({ code, count: this.#gaps[code] }) as Warning);
    const names = [...this.#otherModels.keys()];
    return [...warnings, names.length > 0 && { code: 'other_vendor', names }];
  }

  result(warnings: PossibleWarning[]): AuditView {
    const worst = <T extends Tally>(tallies: Map<string, T>): T[] =>
      [...tallies.values()].sort(worstFirst);
    const { from } = this.#span;
    return {
      audit: {
        since: from > 0 ? new Date(from).toISOString() : null,
        totals: this.#totals,
        findings: ranked(this.#findings.values()).map(({ requests, ...finding }) => ({
          ...finding,
          request_count: requests.length,
        })),
        days: [...this.#days.values()].sort((a, b) => a.day.localeCompare(b.day)),
        projects: worst(this.#projects),
        models: worst(this.#models),
        other_models: worst(this.#otherModels),
        clients: worst(this.#clients),
        sessions: worst(this.#sessions),
        warnings: toNotices([...this.#gapWarnings(), ...warnings]),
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
export function summaryOf(judged: JudgedRequest[]): Summary & Pick<Audit, 'warnings'> {
  const auditor = new Auditor(ALL_TIME);
  for (const row of rowsOf(judged)) {
    const incomplete = COUNTERS.some((counter) => row[counter] === null) ? 1 : 0;
    const subagent_requests = row.purpose === 'subagent' ? 1 : 0;
    const group = {
      requests: 1,
      incomplete,
      subagent_requests,
      project: '',
      project_name: '',
      findings: [],
    };
    // Copying each row would take longer than summing it.
    auditor.add(Object.assign(row, group));
  }
  const { audit, sessionKeys } = auditor.result([]);
  return {
    ...audit,
    sessions: audit.sessions.map((one) => ({
      ...one,
      session: sessionKeys[one.session] || 'none',
    })),
  };
}
