// Where the tokens of many session files went.
import { isOtherVendors } from '../base/models.ts';
import { HOUR, formatLocal } from '../base/time.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import {
  toNotices,
  type Notice,
  type PossibleWarning,
  type Warning,
} from '../messages/warnings.ts';
import { GAPS, NO_GAPS, type Gaps } from '../trace/events.ts';
import { COUNTERS } from '../trace/tokens.ts';
import { AuditFindings, type AuditFinding } from './findings.ts';
import { CLIENT_KINDS, rowsOf, type DatedPart, type Prices, type RequestRow } from './rows.ts';
import { savingsOf, withReplay, type Replay, type Saving } from './savings.ts';
import { ALL_TIME, type Span } from './span.ts';
import { addSplit, newSplit, roundedSplit, splitOf, type Split } from './split.ts';
import type { SessionTally, Summary, Tally } from './schema.ts';
import { addTo, newTally, rounded, tallyIn, worstFirst } from './tally.ts';

export type NamedTally = Tally & { name: string };

/** It can be exported as it is: sessions and projects go by aliases. */
export interface Audit extends Summary {
  since: string | null;
  /** The end of the span, which is not part of it. Null if it has none. */
  until: string | null;
  /** This machine's session files reach back to about then. Null if a path was given, or none exists. */
  known_from: string | null;
  split: Split;
  savings: Saving[];
  findings: AuditFinding[];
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
  /** For each group of requests that has a time. */
  timeline: (Pick<Tally, 'requests' | 'unpriced_requests'> & { at: number; split: Split })[];
}

/** Every UTC offset is a multiple of 15 minutes, so a quarter never spans two local days. */
export const QUARTER = HOUR / 4;

/** The sums of requests that are alike in all that an audit breaks down. `at` is the first one's. */
export interface RequestGroup
  extends
    Tally,
    Gaps,
    Omit<Prices, 'cost_usd'>,
    Pick<RequestRow, 'at' | 'session' | 'model' | 'client'> {
  /** A digest of the working folder, and that folder's name. */
  project: string;
  project_name: string;
  subagent_requests: number;
  parts: DatedPart[];
}

/** Takes groups of requests, oldest first, as their aliases are numbered in that order. */
export class Auditor {
  readonly #findings = new AuditFindings();
  readonly #split = newSplit();
  readonly #replay: Replay = { long_context_usd: 0, dearer_writes_usd: 0 };
  readonly #timeline: AuditView['timeline'] = [];
  readonly #totals = newTally();
  readonly #days = new Map<string, Audit['days'][number]>();
  /** By the start of a quarter of an hour. Working out a local date is slow. */
  readonly #dates = new Map<number, string>();
  readonly #projects = new Map<string, NamedTally>();
  readonly #models = new Map<string, NamedTally>();
  readonly #otherModels = new Map<string, NamedTally>();
  readonly #gaps: Gaps = { ...NO_GAPS };
  readonly #clients = new Map<string, NamedTally>();
  readonly #sessions = new Map<string, SessionTally>();
  readonly #projectNames: Record<string, string> = {};
  readonly #span: Span;
  readonly #knownFrom: number | null;

  constructor(span: Span, knownFrom: number | null = null) {
    this.#span = span;
    this.#knownFrom = knownFrom;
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
    const day = this.#dayOf(at);
    const tallies = [
      this.#totals,
      project,
      session,
      tallyIn(this.#models, model, () => ({ name: model })),
      tallyIn(this.#clients, client, () => ({ name: CLIENT_KINDS[client] })),
      tallyIn(this.#days, day, () => ({ day })),
    ];
    for (const tally of tallies) addTo(tally, group);
    this.#findings.add(group, session.session);
    this.#addPrices(group);
  }

  /** What came after the span is in none of its figures, but shows whether a finding has stopped. */
  addLater(group: RequestGroup): void {
    if (!isOtherVendors(group.model)) this.#findings.add(group, null);
  }

  #addPrices(group: RequestGroup): void {
    const { at, requests, unpriced_requests } = group;
    const split = splitOf(group);
    addSplit(this.#split, split);
    if (at !== null) this.#timeline.push({ at, requests, unpriced_requests, split });
    this.#replay.long_context_usd += group.long_context_usd ?? 0;
    this.#replay.dearer_writes_usd += group.dearer_writes_usd ?? 0;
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
      Array.from(tallies.values(), rounded).sort(worstFirst);
    const { from, to } = this.#span;
    const findings = withReplay(this.#findings.list(), this.#replay);
    return {
      audit: {
        since: from > 0 ? new Date(from).toISOString() : null,
        until: to < ALL_TIME.to ? new Date(to).toISOString() : null,
        known_from: this.#knownFrom === null ? null : new Date(this.#knownFrom).toISOString(),
        totals: rounded(this.#totals),
        split: roundedSplit(this.#split),
        savings: savingsOf(findings, this.#replay),
        findings,
        days: Array.from(this.#days.values(), rounded).sort((a, b) => (a.day < b.day ? -1 : 1)),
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
      timeline: this.#timeline,
    };
  }

  #dayOf(at: number | null): string {
    if (at === null) return 'undated';
    const quarter = at - (at % QUARTER);
    const date = this.#dates.get(quarter) ?? formatLocal(quarter).slice(0, 10);
    this.#dates.set(quarter, date);
    return date;
  }
}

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
      unpriced_requests: row.cost_usd === null ? 1 : 0,
      parts: [],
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
