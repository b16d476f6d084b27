// The tables of an audit or an import. Each adds up to the totals, however many rows it leaves out.
import type { Audit, NamedTally } from '../audit/audit.ts';
import type { SessionTally, Summary, Tally } from '../audit/schema.ts';
import { addTo, newTally } from '../audit/tally.ts';
import { formatCount, formatUsd, plural } from '../base/figures.ts';
import { capitalize } from '../base/text.ts';
import { formatLocal } from '../base/time.ts';
import { fold, section, table, type Block, type TableBlock } from '../document/blocks.ts';
import { linkCell, type Cell } from '../document/table.ts';
import { COUNTERS, COUNTER_LABELS } from '../trace/tokens.ts';

export interface TableOptions {
  /** By alias, for the user's own screen. Without them, projects and sessions keep their aliases. */
  projectNames?: Record<string, string>;
  /** Each further page lists as many rows again. */
  pages?: number;
}

const LISTED = { days: 31, others: 10 };
const TALLY_FIGURES = ['Cost', 'Requests', ...Object.values(COUNTER_LABELS), 'Lost', 'Expired'];

export function describePrice({ cost_usd, unpriced_requests }: Tally): string {
  if (cost_usd === null) return 'no price';
  const unpriced = unpriced_requests > 0 ? ` (${formatCount(unpriced_requests)} unpriced)` : '';
  return formatUsd(cost_usd) + unpriced;
}

/** A dash where no request continued another, so that nothing could be lost. */
function tallyFigures(tally: Tally): string[] {
  const losses = [tally.lost_tokens, tally.expired_tokens].map((count) =>
    count === null ? '–' : formatCount(count),
  );
  const incomplete = tally.incomplete > 0 ? ` (${formatCount(tally.incomplete)} incomplete)` : '';
  return [
    describePrice(tally),
    formatCount(tally.requests) + incomplete,
    ...COUNTERS.map((counter) => formatCount(tally[counter])),
    ...losses,
  ];
}

function minuteOf({ started_at }: SessionTally): string | undefined {
  return started_at?.slice(0, 16);
}

/** By its project and its first request in the span. Two that are alike in both get their aliases too. */
export function sessionName(
  tally: SessionTally,
  { sessions }: Pick<Summary, 'sessions'>,
  projectNames?: Record<string, string>,
): string {
  if (!projectNames) return tally.session;
  const { project, started_at } = tally;
  const name = `${projectNames[project]}, ${started_at ? formatLocal(started_at) : 'undated'}`;
  const alike = sessions.filter(
    (other) =>
      minuteOf(other) === minuteOf(tally) && projectNames[other.project] === projectNames[project],
  );
  return alike.length > 1 ? `${name}, ${tally.session}` : name;
}

function dearestFirst<T extends Tally>(tallies: T[]): T[] {
  return tallies.toSorted((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0));
}

/** The first `count` get a row each, and the rest one together. */
function tallyTable<T extends Tally>(
  what: string,
  all: T[],
  count: number,
  nameOf: (tally: T) => Cell,
): TableBlock {
  // A sum of one row would only hide its name.
  const listed = all.length === count + 1 ? all.length : count;
  const rows = all.slice(0, listed).map((one) => [nameOf(one), ...tallyFigures(one)]);
  const others = all.slice(listed);
  const rest = newTally();
  for (const one of others) addTo(rest, one);
  if (others.length > 0) rows.push([plural(others.length, `other ${what}`), ...tallyFigures(rest)]);
  return table(`By ${what}`, {
    head: [capitalize(what), ...TALLY_FIGURES],
    rows,
    firstFigure: 1,
    note: others.length > 0 ? `The last row sums the other ${what}s.` : undefined,
  });
}

/** The latest first. */
function dayTable({ days }: Summary, pages: number): TableBlock {
  return tallyTable('day', days.toReversed(), pages * LISTED.days, ({ day }) =>
    day === 'undated' ? day : linkCell(day, { to: 'day', id: day }),
  );
}

function sessionTable(
  { sessions }: Summary,
  { pages = 1, projectNames }: TableOptions,
): TableBlock {
  return tallyTable('session', dearestFirst(sessions), pages * LISTED.others, (one) => {
    const { session, subagent_requests } = one;
    const subagents =
      subagent_requests > 0 ? ` (${formatCount(subagent_requests)} by subagents)` : '';
    return linkCell(sessionName(one, { sessions }, projectNames) + subagents, {
      to: 'session',
      id: session,
    });
  });
}

function namedTable(what: string, all: NamedTally[], pages: number): TableBlock {
  return tallyTable(what, dearestFirst(all), pages * LISTED.others, ({ name }) => name);
}

export function otherModels({ other_models }: Summary, pages = 1): Block {
  const tallies = { ...namedTable('model', other_models, pages), label: 'By other model' };
  return section('Other vendors’ models, not counted', [tallies]);
}

/** A table of one row would only repeat the totals. */
export function importBreakdowns(summary: Summary): Block[] {
  const tables = [
    dayTable(summary, 1),
    namedTable('model', summary.models, 1),
    sessionTable(summary, {}),
  ];
  const sections = tables
    .filter(({ rows }) => rows.length > 1)
    .map((tallies) => section(tallies.label, [tallies]));
  return [...sections, otherModels(summary)];
}

export function auditBreakdowns(audit: Audit, options: TableOptions): Block[] {
  const { projectNames, pages = 1 } = options;
  const projects = audit.projects.map((one) => ({
    ...one,
    name: projectNames?.[one.name] ?? one.name,
  }));
  const tables = [
    dayTable(audit, pages),
    sessionTable(audit, options),
    namedTable('project', projects, pages),
    namedTable('model', audit.models, pages),
    namedTable('client', audit.clients, pages),
  ];
  return tables.map((tallies) => fold(tallies.label, [tallies]));
}
