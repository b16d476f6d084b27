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
    const what = typeof value === 'string' ? `${path} to any text` : `${path} to ${value}`;
    return { remedy: `Set ${what} ${where}.`, changes: [{ type: 'option', name: path, value }] };
  };
}

const WASTES = {
  title: {
    kind: 'unasked',
    message: 'Claude Code made a background request to generate the session’s title.',
    remedy: optionOrVariable(['title', 'Untitled'], ['CLAUDE_CODE_DISABLE_TERMINAL_TITLE', '1']),
  },
  suggestion: {
    kind: 'unasked',
    message:
      'Claude Code sent the whole conversation again in a background request, to suggest the next prompt.',
    remedy: optionOrVariable(
      ['promptSuggestions', false],
      ['CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION', 'false'],
    ),
  },
  other: {
    kind: 'unasked',
    message: 'Claude Code made a background request, such as a compaction or a permission check.',
    remedy: 'No change is needed, unless you did not mean to use that feature.',
  },
  unmarked: {
    kind: 'uncached',
    message:
      'Part of the conversation was repeatedly sent uncached, because no cache breakpoint covered it.',
    remedy:
      'Remove any gateway or variable that strips cache breakpoints (cache_control), or try another release.',
    fails: true,
  },
  short_lifetime: {
    kind: 'short_lifetime',
    message:
      'Cache entries were written with a five-minute lifetime, but a subscription normally gets one hour.',
    remedy:
      'Remove FORCE_PROMPT_CACHING_5M if it is set. Otherwise, overage was in use, an API key was billed, or the version of Claude Code was old.',
  },
  duplicate: {
    kind: 'duplicate',
    message:
      'The same long text appears twice in one prompt. The token count is the simulator’s estimate for each prompt.',
    remedy:
      'Send the text once. Claude Code loads CLAUDE.md by itself, so the client does not need to send it.',
  },
  unshared: {
    kind: 'unshared',
    message:
      'Separate calls each sent the same long text in a part of the prompt that they cannot share through the cache, so each call paid for it in full.',
    remedy: (route) => ({
      remedy: `Move that text into the system prompt${systemPromptSetting(route)}, keep the system prompt the same in every call, and put only what changes into the user message. Later calls then read the text from the cache.`,
    }),
  },
  unshared_system: {
    kind: 'unshared',
    message:
      'Separate calls had the same long text in their system prompts, but the prompts differed elsewhere, so each call paid for the whole text.',
    remedy:
      'Move what changes from the system prompt into the user message. If you only append to Claude Code’s system prompt, the part that changes may be its git status: set CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1.',
  },
  ignored: {
    kind: 'ignored',
    message:
      'The client changed its system prompt on resume, but the change never reached the model: this version of Claude Code keeps the system prompt that a session began with.',
    remedy: (route) => {
      const path = optionPath(route, 'systemPrompt');
      const otherwise = ` If you set ${path} to { type: "custom", prompt, snapshot: false }, your new system prompt replaces Claude Code’s own, but each change then loses the cache.`;
      return {
        remedy: `Put anything that changes into the newest user message.${path ? otherwise : ''}`,
      };
    },
  },
} satisfies Record<string, Waste>;

export type WasteName = keyof typeof WASTES;

function systemPromptSetting(route: Route): string {
  if (route === 'cli') return ' with --append-system-prompt';
  const path = route === 'acp' ? '_meta.systemPrompt' : optionPath(route, 'systemPrompt');
  return path ? ` (${path}; use “append” to keep Claude Code’s own)` : '';
}

export function describeWaste(
  name: WasteName,
  route: Route,
): Required<Omit<Waste, 'remedy'> & Remedy> {
  const { kind, message, remedy, fails = false }: Waste = WASTES[name];
  const worded = typeof remedy === 'string' ? { remedy } : remedy(route);
  return { kind, message, fails, changes: [], ...worded };
}
