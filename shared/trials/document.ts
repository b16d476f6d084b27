// The one layout of a search, for the terminal, the window and exports.
import { compare } from 'semver';
import { formatCount, formatShare } from '../base/figures.ts';
import { anyOf } from '../base/text.ts';
import { describePlace } from '../cache/block-diff.ts';
import { STRESS_EVENTS } from '../cache/stress.ts';
import { barScale, type Stack } from '../document/bars.ts';
import {
  aside,
  code,
  documentOf,
  list,
  paragraph,
  section,
  table,
  verdict,
  type Block,
  type Document,
} from '../document/blocks.ts';
import { barCell, linkCell, statusCell, type Cell } from '../document/table.ts';
import type { Front } from '../messages/advice.ts';
import { findingBlock, findingsNote } from '../report/describe-findings.ts';
import { STRESS_OFFER, hasUnshared } from '../report/describe.ts';
import { EVENT_LABELS, EVENT_PHRASES, STRESS_TITLE, stressCell } from '../report/stress-table.ts';
import { evidenceOf } from '../run/modes.ts';
import {
  describeConclusion,
  describeFault,
  describeObjection,
  describeScenario,
  searchHeadline,
  trialName,
} from './describe.ts';
import { failsRepeat, handedOver, ignoresChange, objectionTo, untriedReleases } from './fixes.ts';
import { fixSections } from './instructions.ts';
import { searchFigures } from './key-figures.ts';
import { statusOf, type Miss, type Search, type SearchResult } from './search.ts';
import { isJudged, type Trial } from './trial.ts';

/** An export quotes neither a prompt nor the command, unless the user asks for one with text. */
export type Medium = Front | 'export' | 'export_with_text';

const FIGURES = ['Reuse', 'Lost', 'Uncached', 'Prompt', 'Background'];
const FIGURES_NOTE =
  'Each trial is one rehearsal. Reuse is the lowest share of reusable tokens that any request read from the cache. The other columns count tokens: Prompt is the size of the first request, and Background covers titles, suggestions and similar requests.';

function figuresOf(trial: Trial): string[] {
  const { reuse, lost_tokens, tokens, prompt_tokens, background_tokens } = trial;
  const counts = [lost_tokens, tokens.input_tokens, prompt_tokens, background_tokens];
  // A trial that made no request had nothing to report.
  if (!isJudged(trial) && counts.every((count) => count === null)) return FIGURES.map(() => '–');
  return [formatShare(reuse), ...counts.map(formatCount)];
}

function stackOf({ tokens, lost_tokens }: Trial): Stack {
  return { tokens, lost: lost_tokens };
}

function verdictCell({ kind, trials: [baseline] }: Search, trial: Trial): Cell {
  const isDiscounted = kind === 'mend' && baseline && objectionTo(trial, baseline);
  return statusCell(isDiscounted && trial.verdict === 'passed' ? 'does_not_count' : trial.verdict);
}

/** A mend's trials build on each other, and the others' are easier to read by version. */
function inTableOrder({ kind, trials }: Search): Trial[] {
  if (kind === 'mend') return trials;
  return trials.toSorted((a, b) => compare(String(a.release), String(b.release)));
}

/** Only the terminal needs the runs' ids, for `show`. The window has links. */
export function trialTable(search: Search, medium: Medium): Block {
  const barOf = barScale(search.trials.map(stackOf));
  const hasIds = medium === 'terminal';
  // A mend's trials have long names, and most of them share the baseline's Claude Code.
  const hasVersions = search.kind !== 'mend';
  const head = [
    'Trial',
    ...(hasIds ? ['Run'] : []),
    ...(hasVersions ? ['Claude Code'] : []),
    'Verdict',
    'Tokens',
  ];
  const rows = inTableOrder(search).map((trial) => {
    const name = trial.is_reused
      ? `${trialName(trial)} (from the stopped search)`
      : trialName(trial);
    return [
      trial.run ? linkCell(name, { to: 'run', id: trial.run }) : name,
      ...(hasIds ? [trial.run ?? '–'] : []),
      ...(hasVersions ? [trial.claude_code ?? 'unknown'] : []),
      verdictCell(search, trial),
      barCell(barOf(stackOf(trial))),
      ...figuresOf(trial),
    ];
  });
  return table('Trials', { head: [...head, ...FIGURES], rows, firstFigure: head.length });
}

/** A sweep in which a release fails has answered its question, but must not look green. */
export function shownStatus(search: Search): string {
  const { kind, trial } = handedOver(search) ?? {};
  if (kind === 'partial' || (trial && (ignoresChange(trial) || hasUnshared(trial))))
    return 'partial';
  const hasFailure = search.trials.some((one) => one.verdict === 'failed');
  return search.conclusion?.code === 'swept' && hasFailure ? 'failed' : statusOf(search);
}

/** A row for each trial. A repeat would only say the same again. */
function stressGrid(search: Search): Block {
  const { tidied } = handedOver(search) ?? {};
  const rows = inTableOrder(search)
    .filter((trial) => trial.stress && isJudged(trial) && !trial.is_repeat && trial !== tidied)
    .map((trial) => [
      trialName(trial),
      ...(trial.stress ?? []).map(({ result }) => stressCell(result)),
    ]);
  const head = ['Trial', ...STRESS_EVENTS.map((event) => EVENT_LABELS[event])];
  return section(STRESS_TITLE, [table(STRESS_TITLE, { head, rows, firstFigure: head.length })]);
}

function missSection(title: string, misses: Miss[], hasText: boolean): Block {
  const blocks = misses.map(({ finding, diff }) => {
    if (!diff) return findingBlock(finding);
    const difference = hasText ? diff : paragraph(describePlace(diff.diff));
    return { ...findingBlock(finding), difference };
  });
  return section(title, blocks);
}

function missSections({ search, misses }: SearchResult, hasText: boolean): Block[] {
  const { conclusion } = search;
  const note = findingsNote(misses.map(({ finding }) => finding));
  if (conclusion?.code === 'narrowed')
    return [missSection(`What goes wrong on ${conclusion.first_bad}`, misses, hasText), note];
  if (conclusion?.code === 'passes') {
    const isUnshared = ({ finding }: Miss): boolean => finding.kind === 'unshared';
    return [
      missSection(
        'What was wrong',
        misses.filter((miss) => !isUnshared(miss)),
        hasText,
      ),
      missSection(
        'Not tested: this needs a change to the client’s code',
        misses.filter(isUnshared),
        hasText,
      ),
      note,
    ];
  }
  const untried = untriedReleases(search);
  const namesUpgrade = ({ finding }: Miss): boolean =>
    finding.changes.some((change) => change.type === 'release' && untried.includes(change.version));
  const lead = handedOver(search) ? 'Remaining misses' : 'Not tested';
  return [
    missSection(`${lead}: an upgrade may fix this`, misses.filter(namesUpgrade), hasText),
    missSection(
      `${lead}: this needs a change to the client’s code`,
      misses.filter((miss) => !namesUpgrade(miss)),
      hasText,
    ),
    note,
  ];
}

/** Why a trial does not count. The conclusion may already have said so. */
function discountedTrials(search: Search, front: Front): Block {
  const { kind, trials } = search;
  const [baseline] = trials;
  const conclusion = search.conclusion?.code;
  const isLastExplained = conclusion === 'client_fault' || conclusion === 'baseline_unjudged';
  const lines: string[] = [];
  for (const trial of isLastExplained ? trials.slice(0, -1) : trials) {
    if (trial.verdict === 'cancelled') continue;
    const why =
      kind === 'mend' && baseline
        ? describeObjection(trial, baseline, front)
        : !isJudged(trial) && describeFault(trial, front);
    if (why) lines.push(`${trialName(trial)}: ${why}`);
    if (failsRepeat(trial, trials))
      lines.push(`${trialName(trial)}: It passed once, but not when it was repeated.`);
  }
  return section('Trials that do not count', [list(lines)]);
}

function notTried({ search, untried_events }: SearchResult, front: Front): Block {
  const { kind, trial } = handedOver(search) ?? {};
  const events = anyOf(untried_events.map((event) => EVENT_PHRASES[event]));
  const what = kind === 'as_it_is' ? 'The client' : 'The fix';
  const offer = trial?.stress ? '' : ` ${STRESS_OFFER[front]}`;
  const releases = untriedReleases(search).map((release) => `Release ${release} was not tried.`);
  return section('Not covered', [
    list([...(events ? [`${what} was not tested with ${events}.${offer}`] : []), ...releases]),
  ]);
}

export function searchDocument(result: SearchResult, medium: Medium): Document {
  const { search, command } = result;
  const front = medium === 'window' ? 'window' : 'terminal';
  const hasText = medium !== 'export';
  // On a terminal, the user has just typed it.
  const hasCommand = hasText && medium !== 'terminal';
  const conclusion = describeConclusion(search, front);
  return documentOf('ACP Qualify', [
    verdict({
      status: shownStatus(search),
      headline: searchHeadline(search),
      subject: describeScenario(search),
      evidence: [evidenceOf('rehearsal', search.trials[0]?.route)],
      reasons: conclusion ? [conclusion] : [],
    }),
    searchFigures(search),
    trialTable(search, medium),
    search.trials.length > 0 && aside(FIGURES_NOTE),
    ...fixSections(search),
    ...missSections(result, hasText),
    stressGrid(search),
    ...(search.earlier_notes ?? []).map(({ title, lines }) => section(title, [list(lines)])),
    discountedTrials(search, front),
    search.kind === 'mend' && notTried(result, front),
    hasCommand && command !== null && section('The command', [code(command)]),
  ]);
}
