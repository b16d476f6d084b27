// The findings that are no miss, and so have no cause.
import { variable, type RemedyChange } from './causes.ts';
import { optionPath, type Route } from './routes.ts';

export const WASTE_KINDS = [
  'uncached',
  'unasked',
  'short_lifetime',
  'duplicate',
  'unshared',
  'ignored',
] as const;

interface Remedy {
  remedy: string;
  changes?: RemedyChange[];
}

interface Waste {
  kind: (typeof WASTE_KINDS)[number];
  message: string;
  remedy: string | ((route: Route) => Remedy);
  fails?: boolean;
}

/** A client with no place for the Agent SDK's option gets the variable that does the same. */
function optionOrVariable(
  [option, value]: [string, string | boolean],
  [name, setting]: [string, string],
): (route: Route) => Remedy {
  return (route) => {
    const path = optionPath(route, option);
    if (!path) return { remedy: `Set ${name}=${setting}.`, changes: [variable(name, setting)] };
    const where = route === 'sdk' ? 'in each call of query()' : 'for each session';
    const what = typeof value === 'string' ? path : `${path} to ${value}`;
    return { remedy: `Set ${what} ${where}.`, changes: [{ type: 'option', name: path, value }] };
  };
}

const WASTES = {
  title: {
    kind: 'unasked',
    message: 'Claude Code asked a model for the session’s title.',
    remedy: optionOrVariable(['title', 'Untitled'], ['CLAUDE_CODE_DISABLE_TERMINAL_TITLE', '1']),
  },
  suggestion: {
    kind: 'unasked',
    message: 'Claude Code sent the whole conversation again, to suggest the next prompt.',
    remedy: optionOrVariable(
      ['promptSuggestions', false],
      ['CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION', 'false'],
    ),
  },
  other: {
    kind: 'unasked',
    message: 'Claude Code made a request of its own, such as a compaction or a permission check.',
    remedy: 'Nothing to mend, unless you did not mean to use that feature.',
  },
  unmarked: {
    kind: 'uncached',
    message:
      'Part of the conversation was sent uncached again and again: no cache mark covered it.',
    remedy: 'Remove any gateway or variable that drops cache marks, or try another release.',
    fails: true,
  },
  short_lifetime: {
    kind: 'short_lifetime',
    message: 'The cache was written for five minutes, where a subscription normally gets an hour.',
    remedy:
      'Remove FORCE_PROMPT_CACHING_5M if it is set. Otherwise overage was in use, an API key paid, or Claude Code was an old one.',
  },
  duplicate: {
    kind: 'duplicate',
    message:
      'The same long text stood twice in one prompt. The figure is the simulator’s estimate, for each prompt.',
    remedy: 'Send it once. Claude Code loads CLAUDE.md by itself, so a client need not.',
  },
  unshared: {
    kind: 'unshared',
    message:
      'Separate calls each sent the same long text in a place that they cannot share, so each paid for it in full.',
    remedy: (route) => ({
      remedy: `Move that text into the system prompt${systemPromptSetting(route)}, keep that the same in every call, and put only what varies into the prompt. Later calls then read it from the cache.`,
    }),
  },
  unshared_system: {
    kind: 'unshared',
    message:
      'Separate calls each had the same long text in their system prompt, but something else in it differed, so each paid for all of it.',
    remedy:
      'Move what varies out of the system prompt, into the prompt. If you only append to Claude Code’s own, what varies can be its git status: set CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1.',
  },
  ignored: {
    kind: 'ignored',
    message:
      'The client changed its system prompt on resume, and the change never reached the model: this Claude Code keeps the one that a session began with.',
    remedy: (route) => {
      const path = optionPath(route, 'systemPrompt');
      const otherwise = ` With ${path} set to { type: "custom", prompt, snapshot: false }, the new one is sent in place of Claude Code’s own, and each change then loses the cache.`;
      return { remedy: `Put what varies into the newest user message.${path ? otherwise : ''}` };
    },
  },
} satisfies Record<string, Waste>;

export type WasteName = keyof typeof WASTES;

function systemPromptSetting(route: Route): string {
  if (route === 'cli') return ' with --append-system-prompt';
  const path = route === 'acp' ? '_meta.systemPrompt' : optionPath(route, 'systemPrompt');
  return path ? ` (${path}, whose “append” keeps Claude Code’s own)` : '';
}

export function describeWaste(
  name: WasteName,
  route: Route,
): Required<Omit<Waste, 'remedy'> & Remedy> {
  const { kind, message, remedy, fails = false }: Waste = WASTES[name];
  const worded = typeof remedy === 'string' ? { remedy } : remedy(route);
  return { kind, message, fails, changes: [], ...worded };
}
