// How to apply what a mend has tested.
import { shellWord } from '../base/commands.ts';
import { formatCount } from '../base/figures.ts';
import { ADAPTER_PACKAGE } from '../base/pin.ts';
import { code, paragraph, section, type Block } from '../document/blocks.ts';
import { OPTIONS } from '../requests/setup.ts';
import { difference } from '../trace/tokens.ts';
import { fixesAmong, missingLinesByAdapter } from './fixes.ts';
import { describeLineChanges, linesByPlace } from './missing-lines.ts';
import type { Search } from './search.ts';
import { addsLines, optionsIn, variablesIn, type Trial } from './trial.ts';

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

const ADD_LINES =
  'Add these lines to the transcript that you rebuild. Give each the sessionId, cwd and timestamp of the line before it, that line’s uuid as its parentUuid, and a uuid of its own, on which the next line hangs. Fill in what stands in brackets, with the same values for the conversation’s whole life.';

function lineInstructions({ trials }: Search, { adapter }: Trial): Block[] {
  const { [adapter ?? '']: lines = [], ...others } = missingLinesByAdapter(trials);
  return [
    paragraph(ADD_LINES),
    ...linesByPlace(lines).map((group) => code(group.code, `${group.place}:`)),
    ...Object.entries(others).map(([other, theirs]) =>
      paragraph(`Compared with adapter ${other}, ${describeLineChanges(theirs, lines)}.`),
    ),
  ];
}

function instructions(title: string, search: Search, trial: Trial): Block {
  const { release, changes } = trial;
  const exports = Object.entries(variablesIn(changes)).map(
    ([name, value]) => `export ${name}=${shellWord(value)}`,
  );
  const options = optionsIn(changes);
  const effects = changes
    .filter((change) => 'name' in change)
    .map(({ name }) => SIDE_EFFECTS[name])
    .filter(Boolean);
  return section(title, [
    release !== null &&
      code(`npm install ${ADAPTER_PACKAGE}@${release}`, `Use adapter ${release}:`),
    exports.length > 0 && code(exports.join('\n'), 'Set this in the adapter’s environment:'),
    Object.keys(options).length > 0 &&
      code(
        `"_meta": ${JSON.stringify({ claudeCode: { options } })}`,
        'Add this to each request that opens or resumes a session:',
      ),
    ...(addsLines(changes) ? lineInstructions(search, trial) : []),
    effects.length > 0 && paragraph(`What else that changes: ${effects.join(' ')}`),
  ]);
}

/** The fix, another that passed too, and what ends the waste that fails nothing. */
export function fixSections(search: Search): Block[] {
  const { conclusion, trials } = search;
  if (conclusion?.code !== 'passes') return [];
  // With nothing to mend, it is the baseline that passes.
  const passing = trials[conclusion.best ?? 0];
  if (!passing) return [];
  const sections: Block[] = [];

  if (conclusion.best !== null) {
    sections.push(instructions('The fix', search, passing));
    const isUpgrade = passing.release !== null;
    const other = fixesAmong(trials).find(({ release }) => (release !== null) !== isUpgrade);
    const title = isUpgrade ? 'Or, without upgrading' : 'Or upgrade';
    if (other) sections.push(instructions(title, search, other));
  }

  const tidied = conclusion.tidied === null ? undefined : trials[conclusion.tidied];
  if (tidied) {
    const saved = difference(passing.background_tokens, tidied.background_tokens);
    const title = `Also tested: ${formatCount(saved)} fewer tokens in background requests`;
    const changes = tidied.changes.slice(passing.changes.length);
    sections.push(instructions(title, search, { ...tidied, release: null, changes }));
  }
  return sections;
}
