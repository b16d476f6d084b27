// How to apply what a mend has tested, in the words of the client's route.
import { formatCount } from '../base/figures.ts';
import {
  code,
  list,
  paragraph,
  section,
  type Block,
  type OptionalBlock,
} from '../document/blocks.ts';
import { optionsIn, settingInstructions, upgradeInstruction } from '../report/apply-changes.ts';
import { difference } from '../trace/tokens.ts';
import { fixesAmong, handedOver, ignoresChange, missingLinesByAdapter } from './fixes.ts';
import { describeLineChanges, linesByPlace } from './missing-lines.ts';
import type { Search } from './search.ts';
import { sideEffectsOf } from './side-effects.ts';
import { addsLines, allVariablesOf, routeOf, variablesOf, type Trial } from './trial.ts';

const ADD_LINES =
  'Add these lines to the transcript that you rebuild. Give each line the sessionId, cwd and timestamp of the line before it, that line’s uuid as its parentUuid, and a new uuid, which becomes the next line’s parentUuid. Fill in the values in brackets, and keep them the same for the whole conversation.';

function lineInstructions({ trials }: Search, { adapter }: Trial): Block[] {
  const { [adapter ?? '']: lines = [], ...others } = missingLinesByAdapter(trials);
  return [
    paragraph(ADD_LINES),
    ...linesByPlace(lines).map((group) => code(group.code, `${group.place}:`)),
    ...Object.entries(others).map(([other, theirs]) =>
      paragraph(`Compared with adapter ${other}: ${describeLineChanges(theirs, lines)}.`),
    ),
  ];
}

function instructions(title: string, search: Search, trial: Trial): Block {
  const { release, changes } = trial;
  const unstored = allVariablesOf(trial).filter((assignment) => !assignment.includes('='));
  const effects = sideEffectsOf(trial, search.trials[0] ?? trial);
  return section(title, [
    release !== null &&
      upgradeInstruction(routeOf(trial), { ...trial, adapter: release }, trial.needs_override),
    ...settingInstructions(routeOf(trial), variablesOf(trial), optionsIn(changes)),
    unstored.length > 0 &&
      paragraph(
        `Also set ${unstored.join(' and ')} as you did for the scenario. ACP Qualify does not store those values.`,
      ),
    ...(addsLines(changes) ? lineInstructions(search, trial) : []),
    effects.length > 0 && paragraph('Side effects:'),
    list(effects),
  ]);
}

function otherFix(search: Search, fix: Trial): OptionalBlock {
  const isUpgrade = fix.release !== null;
  const other = fixesAmong(search.trials).find(({ release }) => (release !== null) !== isUpgrade);
  const title = isUpgrade ? 'Or, without upgrading' : 'Or upgrade';
  return other && instructions(`${title} (passed once)`, search, other);
}

function tidying(search: Search, fix: Trial, tidied: Trial): Block {
  const saved = difference(fix.background_tokens, tidied.background_tokens);
  const title = `Also tested: ${formatCount(saved)} fewer tokens in background requests`;
  const changes = tidied.changes.slice(fix.changes.length);
  // It lists only what it adds to the fix.
  const addition = { ...tidied, release: null, changes, variables: [], findings: [] };
  return instructions(title, search, addition);
}

/** The fix, another that passed too, and what ends the waste that fails nothing. */
export function fixSections(search: Search): OptionalBlock[] {
  const { trial, kind, tidied } = handedOver(search) ?? {};
  if (!trial || !kind) return [];
  const titles = {
    fix: ignoresChange(trial) ? 'What stops the misses' : 'The fix',
    partial: 'The partial fix',
    as_it_is: 'The configuration that passed',
  };
  return [
    instructions(titles[kind], search, trial),
    kind === 'fix' && otherFix(search, trial),
    tidied && tidying(search, trial, tidied),
  ];
}
