// One scenario on several releases: what a sweep or a bisect found, in figures and in words.
import { compare } from 'semver';
import { missesIn } from '../cache/findings.ts';
import { formatCount, formatShare } from '../base/figures.ts';
import type { ReasonCode, Verdict } from '../messages/reasons.ts';
import { stackedBars, type Segment } from '../report/chart.ts';
import { unaskedCount } from '../report/describe-findings.ts';
import { outcome } from '../report/describe.ts';
import { escapeMarkdown } from '../document/escape.ts';
import { markdownDocument, markdownSection, markdownTable } from '../report/markdown.ts';
import { TEXT_LEGEND, textBar } from '../report/requests.ts';
import type { Report } from '../report/schema.ts';
import { isMainConversation } from '../requests/request.ts';
import { evidenceOf } from '../run/modes.ts';
import type { Section, Table } from '../document/table.ts';
import { statusLabel } from '../base/text.ts';
import { byCounter, promptTotal, sumOfTokens, type Count, type Tokens } from '../trace/tokens.ts';

export interface ReleaseResult {
  version: string;
  /** Null if the release could not be installed. */
  run: string | null;
  verdict: Verdict | 'running';
  /** Why it did not pass. */
  reason: string | null;
  claude_code: string | null;
  /** The lowest of the judged requests. */
  reuse: number | null;
  lost_tokens: Count;
  /** Summed over the conversation's requests that had caching on. */
  tokens: Tokens;
  /** Of the first request. */
  prompt_tokens: Count;
  unasked_requests: Count;
  /** The watched client's name. */
  client?: string | null;
  /** It is from an earlier, stopped survey. */
  is_reused?: boolean;
  /** A reason that has nothing to do with the release. */
  ends_survey?: ReasonCode;
}

const ABOUT_THE_CLIENT: ReasonCode[] = [
  'relay_unused',
  'rehearsal_not_isolated',
  'adapter_running',
  'system_unsupported',
];

export interface Survey {
  /** In the order in which they ran. */
  steps: ReleaseResult[];

  cancelled: boolean;
  /** Only a bisect has these. */
  last_good?: string | null;
  first_bad?: string | null;
  /** Whether no release lies between those two. */
  found?: boolean;
  conclusion?: string;
  /** What differs on the first bad release. It quotes no prompt. */
  change?: string[];
}

export function uninstalledResult(version: string, reason: string): ReleaseResult {
  const figures = { reuse: null, lost_tokens: null, prompt_tokens: null, unasked_requests: null };
  return {
    version,
    run: null,
    verdict: 'blocked',
    reason,
    claude_code: null,
    tokens: byCounter(() => null),
    ...figures,
  };
}

export function releaseResultOf(version: string, report: Report): ReleaseResult {
  const { id, verdict, runtime, model_requests } = report;
  const own = model_requests.filter((one) => isMainConversation(one) && one.outcome !== 'excused');
  const isJudged = report.reuse.lowest !== null;
  return {
    version,
    run: id,
    verdict,
    reason: verdict === 'passed' ? null : outcome(report),
    claude_code: runtime.claude_code,
    client: report.kind === 'watch' ? report.client.name : null,
    ends_survey: ABOUT_THE_CLIENT.find((code) => code === report.reason?.code),
    reuse: report.reuse.lowest,
    lost_tokens: isJudged ? missesIn(report.findings).lost : null,
    tokens: sumOfTokens(own),
    prompt_tokens: own[0] ? promptTotal(own[0]) : null,
    unasked_requests: model_requests.length > 0 ? unaskedCount(report) : null,
  };
}

export function surveyRows({ steps }: Survey): { step: ReleaseResult; segments: Segment[] }[] {
  const sorted = steps.toSorted((a, b) => compare(a.version, b.version));
  const bars = stackedBars(
    sorted.map(({ tokens, lost_tokens: lost }) => ({
      tokens,
      lost,
    })),
  );
  return sorted.map((step, index) => ({ step, segments: bars[index] ?? [] }));
}

export const RESULT_FIGURES = ['Reuse', 'Lost', 'Uncached', 'Prompt', 'Unasked'];

export function resultFigures(step: ReleaseResult): string[] {
  const counts = [
    step.lost_tokens,
    step.tokens.input_tokens,
    step.prompt_tokens,
    step.unasked_requests,
  ];
  const figures = [formatShare(step.reuse), ...counts.map(formatCount)];
  // A dash where no request was made, so that there was nothing to report.
  return step.unasked_requests === null ? figures.map(() => '–') : figures;
}

export function surveyTable(survey: Survey): Table {
  return {
    head: ['Release', 'Claude Code', 'Run', 'Verdict', 'Tokens', ...RESULT_FIGURES],
    rows: surveyRows(survey).map(({ step, segments }) => [
      step.version,
      step.claude_code ?? 'unknown',
      step.is_reused ? `${step.run} (earlier)` : (step.run ?? '–'),
      statusLabel(step.verdict),
      textBar(segments),
      ...resultFigures(step),
    ]),
    firstFigure: 5,
  };
}

export function surveySections({ steps, change = [] }: Survey): Section[] {
  const unjudged = steps.filter(({ verdict }) => verdict !== 'passed' && verdict !== 'failed');
  return [
    { title: 'What changed', lines: change },
    { title: 'Could not be judged', lines: unjudged.map((one) => `${one.version}: ${one.reason}`) },
  ].filter(({ lines }) => lines.length > 0);
}

export function describeScenario({ steps }: Survey): string {
  const client = steps.findLast((step) => step.client)?.client;
  return client
    ? `The scenario is a watch of ${client}.`
    : 'The scenario is the console’s own cases.';
}

export function isAnyJudged({ steps }: Survey): boolean {
  return (
    !steps.at(-1)?.ends_survey &&
    steps.some(({ verdict }) => verdict === 'passed' || verdict === 'failed')
  );
}

export function surveyToMarkdown(survey: Survey): string {
  return markdownDocument([
    '## ACP Qualify: the prompt cache across releases of claude-agent-acp',
    `> ${evidenceOf('rehearsal')}`,
    escapeMarkdown(`${describeScenario(survey)} ${survey.conclusion ?? ''}`),
    markdownTable(surveyTable(survey)),
    TEXT_LEGEND,
    ...surveySections(survey).map(markdownSection),
  ]);
}
