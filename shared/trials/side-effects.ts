// What a tested change does besides mending.
import { modelSetting } from '../cache/routes.ts';
import { ignoresChange } from './fixes.ts';
import { optionsIn } from '../report/apply-changes.ts';
import { routeOf, variablesOf, type Trial } from './trial.ts';

const NO_TITLE = 'Sessions no longer get a generated title.';
const NO_SUGGESTION = 'Claude Code no longer suggests the next prompt.';

/** By the name of a variable or an option. */
const SIDE_EFFECTS: Record<string, string | undefined> = {
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS:
    'The prompt no longer includes the git status, or the instructions for commits and pull requests.',
  CLAUDE_CODE_TOTAL_TOKENS_REMINDER: 'The model is no longer told how many tokens are left.',
  ENABLE_TOOL_SEARCH: 'Every tool is sent from the start, which makes the prompt longer.',
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: NO_TITLE,
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: NO_SUGGESTION,
  title: NO_TITLE,
  promptSuggestions: NO_SUGGESTION,
};

export const IGNORED_CHANGE =
  'The client changes its system prompt on resume, but the change never reaches the model: a time or any other value in the system prompt stays as it was when the session began. Put anything that changes into the newest user message.';

function modelEffect(trial: Trial, baseline: Trial): string | undefined {
  const forced = variablesOf(trial).ANTHROPIC_MODEL;
  if (forced)
    return `ANTHROPIC_MODEL overrides the model of every user who chose a different one in Claude Code’s settings: they would all get ${forced}. To keep their choice, leave the variable out, and on resume set ${modelSetting(routeOf(trial))} to the model that the session began with, including any suffix. That alternative was not tested here.`;
  if (trial.release === null || trial.models.join() === baseline.models.join()) return undefined;
  return `With this release the scenario ran on ${trial.models.join(' and ')} instead of ${baseline.models.join(' and ')}. That affects users who rely on the default model or on an alias.`;
}

export function sideEffectsOf(trial: Trial, baseline: Trial): string[] {
  const names = Object.keys({ ...variablesOf(trial), ...optionsIn(trial.changes) });
  const effects = [
    ignoresChange(trial) && trial !== baseline ? IGNORED_CHANGE : undefined,
    modelEffect(trial, baseline),
    ...names.map((name) => SIDE_EFFECTS[name]),
  ];
  return effects.filter((effect) => effect !== undefined);
}
