// A run's report as a document: the verdict, key figures, the picture, the findings, and then the details.
import { formatCount } from '../base/figures.ts';
import { truncate } from '../base/text.ts';
import {
  blocksOf,
  code,
  documentOf,
  fold,
  list,
  paragraph,
  section,
  verdict,
  type Block,
  type DiffBlock,
  type Document,
  type VerdictBlock,
} from '../document/blocks.ts';
import type { Front } from '../messages/advice.ts';
import { isNote, leavesOutTokens, withAdvice } from '../messages/warnings.ts';
import { isAlert } from '../spending/alerts.ts';
import { snippetsFor } from './apply-changes.ts';
import { describeTotals } from './audit-document.ts';
import { importBreakdowns } from './audit-tables.ts';
import { caseTable } from './case-table.ts';
import {
  arePromptsWorthALook,
  caseLines,
  continuationLines,
  promptLines,
  runtimeTotalLines,
} from './describe-cases.ts';
import {
  describePromptParts,
  findingBlock,
  findingsNote,
  predictionLines,
} from './describe-findings.ts';
import { describeReading, planUsageLines } from './describe-readings.ts';
import { setUpLines } from './describe-set-up.ts';
import { headline, notTriedLines, outcome, subject } from './describe.ts';
import { keyFigures } from './key-figures.ts';
import { LISTED_ROWS, requestTable } from './requests.ts';
import type { Report } from './schema.ts';
import { STRESS_REMINDER, STRESS_TITLE, stressTable } from './stress-table.ts';

const TITLE = 'ACP Qualify';
const SHOWN_ANSWER = 2_000;

export interface ReportOptions {
  /** Whether advice names the command line's flags or the window's controls. */
  front?: Front;
  /** Lists every request and every detail, however many there are. */
  isWhole?: boolean;
  /** The scrubbed command that was watched. No report holds it. */
  command?: string;
  /** For each finding, where its prompts differ. No report holds these either. */
  diffs?: (DiffBlock | null)[];
  /** What the model answered on the user's own thread, if that failed a case. It is never exported. */
  wrongAnswer?: string;
}

export type PrivateParts = Pick<ReportOptions, 'diffs' | 'wrongAnswer'>;

export function reportVerdict(report: Report, front: Front): VerdictBlock {
  // A pass with an alert about spending must not look green.
  const isTainted = report.verdict === 'passed' && report.warnings.some(isAlert);
  return verdict({
    status: isTainted ? 'inconclusive' : report.verdict,
    headline: headline(report),
    subject: subject(report),
    evidence: [report.evidence],
    reasons: [outcome(report, front)],
    command: report.reason?.command,
  });
}

function answerBlock(answer: string): Block {
  if (answer.trim() === '') return paragraph('The model’s answer was empty.');
  return code(truncate(answer, SHOWN_ANSWER), 'The model answered:');
}

/** The three cases say it all in their own table, unless a conversation grew as well. */
function areRequestsDetail({ cases, options }: Report): boolean {
  return cases.length > 0 && !options.grow;
}

/** What there is to know or do about a run, beyond its verdict and its counters. */
function highlights(report: Report, front: Front, diffs: ReportOptions['diffs'] = []): Block[] {
  const { summary, findings, warnings } = report;
  // A client that sent nothing was not tested against anything.
  const stress = report.model_requests.length > 0 && report.stress;
  const unsaid = warnings.filter((warning) => !isAlert(warning) && !isNote(warning));
  // An import's totals are its result, so what they leave out stands beside them.
  const gaps = warnings.filter(leavesOutTokens).map(({ message }) => paragraph(message));
  return blocksOf([
    summary &&
      summary.totals.requests > 0 &&
      section('Tokens', [paragraph(describeTotals(summary)), ...gaps]),
    section('Findings', [
      stress && findings.length > 0 && paragraph(STRESS_REMINDER),
      ...findings.map((finding, index) => ({
        ...findingBlock(finding),
        difference: diffs[index] ?? undefined,
        snippets: front === 'window' ? snippetsFor(finding, report) : [],
      })),
      findingsNote(findings),
    ]),
    stress && section(STRESS_TITLE, [stressTable(stress)]),
    section('The simulator’s prediction', [list(predictionLines(report))]),
    section('Rebuilding a session, compared with resuming it', [list(continuationLines(report))]),
    section('Plan usage', [list(planUsageLines(report))]),
    section('Not covered', [list(notTriedLines(report, front))]),
    section('Warnings', [list(unsaid.map((warning) => withAdvice(warning, front)))]),
    section('Your note', [list(report.note ? [report.note] : [])]),
  ]);
}

function details(report: Report, front: Front, isWhole: boolean): Block[] {
  function listed(lines: string[]): Block[] {
    const more = lines.length - LISTED_ROWS;
    if (isWhole || more <= 0) return [list(lines)];
    const rest = `The JSON export has ${formatCount(more)} more.`;
    return [list([...lines.slice(0, LISTED_ROWS), rest])];
  }

  // The window draws the prompts that are worth a look.
  const prompts = arePromptsWorthALook(report) && front !== 'window' ? section : fold;
  const parts = report.prompt_parts ? [describePromptParts(report.prompt_parts)] : [];
  const notes = report.warnings.filter(isNote).map(({ message }) => message);
  return [
    prompts('Prompts', listed([...parts, ...promptLines(report)])),
    fold('About this run', listed(notes)),
    fold('Plan usage readings', listed(report.plan_usage.readings.map(describeReading))),
    fold('Requests and answers', listed(caseLines(report))),
    fold('Claude Code’s own totals', listed(runtimeTotalLines(report))),
    fold('Configuration', listed(setUpLines(report))),
    fold('What this does not prove', listed(report.not_proven)),
  ];
}

export function reportDocument(report: Report, options: ReportOptions = {}): Document {
  const { front = 'terminal', isWhole = false, command, diffs, wrongAnswer } = options;
  const requests = requestTable(report, isWhole);
  const isDetail = areRequestsDetail(report);
  // A run that was blocked before its first request has nothing to draw.
  const hasPicture = report.verdict === 'running' || report.requests.begun > 0;
  const picture = [hasPicture && caseTable(report), !isDetail && requests];
  const foldedRequests = isDetail && fold('Each request', [requests]);
  // The window shows a run's progress in place of a verdict, and judges nothing before the end.
  if (front === 'window' && report.verdict === 'running')
    return documentOf(TITLE, [...picture, foldedRequests]);
  return documentOf(TITLE, [
    reportVerdict(report, front),
    wrongAnswer !== undefined && answerBlock(wrongAnswer),
    keyFigures(report),
    ...picture,
    ...highlights(report, front, diffs),
    command !== undefined && section('The command', [code(command)]),
    ...(report.summary ? importBreakdowns(report.summary) : []),
    foldedRequests,
    ...details(report, front, isWhole),
  ]);
}
