// A mend in words, for the terminal, the window and a pull request.
import { compare, valid } from 'semver';
import { shellWord } from '../base/commands.ts';
import { formatCount } from '../base/figures.ts';
import { ADAPTER_PACKAGE } from '../base/pin.ts';
import { describeNotTried } from '../report/describe.ts';
import { escapeMarkdown } from '../document/escape.ts';
import { markdownDocument, markdownSection, markdownTable } from '../report/markdown.ts';
import { OPTIONS } from '../requests/setup.ts';
import { evidenceOf } from '../run/modes.ts';
import type { Section, Table } from '../document/table.ts';
import { statusLabel } from '../base/text.ts';
import { difference } from '../trace/tokens.ts';
import {
  mends,
  optionsIn,
  smallest,
  type Measured,
  type Mend,
  type Trial,
  type TrialSetup,
} from './mend.ts';
import { describeLineChanges, linesByPlace } from './missing-lines.ts';

/** What a change does besides mending. */
const SIDE_EFFECTS: Record<string, string | undefined> = {
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS:
    'The prompt has no git status, and no instructions on commits and pull requests.',
  CLAUDE_CODE_TOTAL_TOKENS_REMINDER: 'The model is no longer told how many tokens are left.',
  ANTHROPIC_MODEL: 'The model stays the same when the default changes.',
  ENABLE_TOOL_SEARCH: 'Every tool is sent from the start, which makes the prompt longer.',
  [`${OPTIONS}.title`]: 'Sessions get the client’s title, and no generated one.',
  [`${OPTIONS}.promptSuggestions`]: 'No next prompt is suggested.',
};

/** Something to do, with the code that does it. */
export interface Instruction {
  text: string;
  code?: string;
}

export function describeSetup({ release, changes }: TrialSetup): string {
  const named = changes.map((change) =>
    change.type === 'transcript_lines'
      ? 'the missing lines'
      : `${change.name}=${String(change.value)}`,
  );
  return [...(release ? [`adapter ${release}`] : []), ...named].join(' + ') || 'nothing changed';
}

function trialAt({ trials }: Mend, index: number | null): Trial | undefined {
  return trials[index ?? -1];
}

export function mendStatus(mend: Mend): 'passed' | 'failed' | 'inconclusive' | 'cancelled' {
  if (mend.cancelled) return 'cancelled';
  if (mend.obstacle) return 'inconclusive';
  return mend.best !== null || mend.before.verdict === 'passed' ? 'passed' : 'failed';
}

export function mendHeadline(mend: Mend): string {
  const headlines = {
    passed: mend.best === null ? 'Nothing to mend' : 'A fix was found',
    failed: 'No fix was found',
    inconclusive: 'No fix could be tested',
    cancelled: 'Stopped',
  };
  return headlines[mendStatus(mend)];
}

export function mendOutcome(mend: Mend): string {
  const { before, obstacle, client } = mend;
  const best = trialAt(mend, mend.best);
  const subject = `On ${before.adapter ? `adapter ${before.adapter} with ` : ''}Claude Code ${before.claude_code ?? 'unknown'}, ${client ?? 'the client'}`;
  if (obstacle) return obstacle;
  if (before.verdict === 'passed') return `${subject} misses nothing.`;
  const loss = `${subject} paid again for ${formatCount(before.lost_tokens)} tokens`;
  return best ? `${loss}. With ${describeSetup(best)}, it passes.` : `${loss}.`;
}

interface TrialRow extends Measured {
  name: string;
  /** Its verdict, unless that does not count. */
  status: string;
}

export function trialRows({ before, control, trials }: Mend): TrialRow[] {
  return [
    { ...before, name: 'as it is', status: before.verdict },
    ...(control ? [{ ...control, name: 'as it is, again', status: control.verdict }] : []),
    ...trials.map((trial) => ({
      ...trial,
      name: describeSetup(trial),
      status: trial.objection && trial.verdict === 'passed' ? 'does_not_count' : trial.verdict,
    })),
  ];
}

export function trialTable(mend: Mend): Table {
  return {
    head: ['Change', 'Run', 'Verdict', 'Lost', 'Written', 'First prompt', 'Unasked'],
    rows: trialRows(mend).map((row) => [
      row.name,
      row.run,
      statusLabel(row.status),
      ...[
        row.lost_tokens,
        row.tokens.cache_creation_input_tokens,
        row.prompt_tokens,
        row.unasked_tokens,
      ].map(formatCount),
    ]),
    firstFigure: 3,
  };
}

function lineInstructions({ missing_lines }: Mend, version: string): Instruction[] {
  const lines = missing_lines[version] ?? [];
  const others = Object.entries(missing_lines).filter(([other]) => other !== version);
  return [
    {
      text: 'Add these lines to the transcript that you rebuild. Give each the sessionId, cwd and timestamp of the line before it, that line’s uuid as its parentUuid, and a uuid of its own, on which the next line hangs. Fill in what stands in brackets, with the same values for the conversation’s whole life.',
    },
    ...linesByPlace(lines).map(({ title, lines: code }) => ({
      text: `${title}:`,
      code: code.join('\n'),
    })),
    ...others.map(([other, theirs]) => ({
      text: `Compared with adapter ${other}, ${describeLineChanges(theirs, lines)}.`,
    })),
  ];
}

function instructionsFor(
  mend: Mend,
  { release, changes }: TrialSetup,
  version: string | null,
): Instruction[] {
  const variables = changes.flatMap((one) =>
    one.type === 'variable' ? `export ${one.name}=${shellWord(one.value)}` : [],
  );
  const options = optionsIn(changes);
  const effects = changes.flatMap((one) => ('name' in one && SIDE_EFFECTS[one.name]) || []);
  return [
    release && {
      text: `Use adapter ${release}:`,
      code: `npm install ${ADAPTER_PACKAGE}@${release}`,
    },
    variables.length > 0 && {
      text: 'Set this in the adapter’s environment:',
      code: variables.join('\n'),
    },
    Object.keys(options).length > 0 && {
      text: 'Add this to each request that opens or resumes a session:',
      code: `"_meta": ${JSON.stringify({ claudeCode: { options } })}`,
    },
    ...(changes.some(({ type }) => type === 'transcript_lines')
      ? lineInstructions(mend, version ?? '')
      : []),
    effects.length > 0 && { text: `What else that changes: ${effects.join(' ')}` },
  ].flatMap((one) => one || []);
}

/** The fix, another that passed too, and what ends the waste that fails nothing. */
export function fixesOf(mend: Mend): { title: string; instructions: Instruction[] }[] {
  const [best, tidied] = [trialAt(mend, mend.best), trialAt(mend, mend.tidied)];
  const other = best && smallest(mend.trials.filter(({ release }) => !release !== !best.release));
  const added = tidied && {
    ...tidied,
    release: null,
    changes: tidied.changes.slice(best?.changes.length),
  };
  const saved = difference((best ?? mend.before).unasked_tokens, tidied?.unasked_tokens ?? null);
  const fixes: [string, Trial | undefined][] = [
    ['The fix', best],
    [other?.release ? 'Or upgrade' : 'Or, without upgrading', other],
    [`Also tested: ${formatCount(saved)} fewer tokens that nobody asked for`, added],
  ];
  return fixes.flatMap(([title, trial]) =>
    trial ? { title, instructions: instructionsFor(mend, trial, trial.adapter) } : [],
  );
}

export function mendSections({ trials, untested, untried_releases, not_tried }: Mend): Section[] {
  return [
    { title: 'Untested: only a change to the client can mend this', lines: untested },
    {
      title: 'Trials that do not count',
      lines: trials.flatMap((trial) =>
        trial.objection ? `${describeSetup(trial)}: ${trial.objection}` : [],
      ),
    },
    {
      title: 'Not tried',
      lines: [
        ...describeNotTried(not_tried),
        ...untried_releases.map((version) => `Adapter ${version}.`),
      ],
    },
  ].filter(({ lines }) => lines.length > 0);
}

/** The ends of the bisect that finds the first release to mend it: the one that passes, then the one that fails. */
export function bisectOffer({ trials, before }: Mend): [string, string] | null {
  const mending = new Set(trials.filter(mends).map(({ release }) => release));
  // A bisect goes by the verdict alone, whatever a release's default model is.
  const good = trials.find(
    ({ release, changes, verdict }) =>
      mending.has(release) && changes.length === 0 && verdict === 'passed',
  )?.release;
  const bad = valid(before.adapter);
  return good && bad && compare(good, bad) > 0 ? [good, bad] : null;
}

/** The releases that are worth a download. */
export function releaseOffer({ before, obstacle, untried_releases }: Mend): string[] | null {
  return before.verdict === 'failed' && before.adapter && !obstacle
    ? [...untried_releases, 'latest']
    : null;
}

/** Indented, so that nothing in it can end the code. */
export function indented(
  { text, code }: Instruction,
  escape = (plain: string): string => plain,
): string {
  return [escape(text), code?.replace(/^/gm, '    ')].filter(Boolean).join('\n\n');
}

export function mendToMarkdown(mend: Mend): string {
  return markdownDocument([
    `## ACP Qualify: ${mendHeadline(mend)}`,
    `> ${evidenceOf('rehearsal')}`,
    escapeMarkdown(mendOutcome(mend)),
    ...fixesOf(mend).flatMap(({ title, instructions }) => [
      `**${title}**`,
      ...instructions.map((one) => indented(one, escapeMarkdown)),
    ]),
    markdownTable(trialTable(mend)),
    ...mendSections(mend).map(markdownSection),
  ]);
}
