// What the judged requests come to: each kind of waste, with its tokens, cause and remedy.
import { z } from 'zod';
import { isConversation, isMainConversation, type ModelRequest } from '../requests/request.ts';
import { OPTIONS } from '../requests/setup.ts';
import { countSchema } from '../base/schemas.ts';
import type { Purpose } from '../trace/events.ts';
import { PROMPT_COUNTERS, difference, plus, total, type Count } from '../trace/tokens.ts';
import { CAUSE_CODES, causeNamed, causeSchema, type Cause } from './causes.ts';
import type { JudgedRequest } from './judge.ts';

export const findingSchema = z.object({
  kind: z.enum(['miss', 'expired', 'uncached', 'unasked', 'short_lifetime', 'duplicate']),
  cause: z.enum(CAUSE_CODES).nullable(),
  evidence: causeSchema.shape.evidence.nullable(),
  requests: z.array(z.int()).describe('Their numbers, which count from 1.'),
  tokens: countSchema.describe('Of those that were reported; null if none was.'),
  message: z.string(),
  remedy: z.string(),
  changes: causeSchema.shape.changes,
  fails: z.boolean().describe('Whether it fails a watch or an import.'),
});
export type Finding = z.infer<typeof findingSchema>;

/** One request's part in a finding. */
export type FindingPart = Omit<Finding, 'requests'>;

const OTHER: Pick<Finding, 'cause' | 'evidence' | 'changes' | 'fails'> = {
  cause: null,
  evidence: null,
  changes: [],
  fails: false,
};

const UNASKED: Partial<Record<Purpose, Pick<Finding, 'message' | 'remedy' | 'changes'>>> = {
  title: {
    message: 'Claude Code asked a model for the session’s title.',
    remedy: `Give each session ${OPTIONS}.title, or a custom-title line in its transcript.`,
    changes: [{ type: 'option', name: `${OPTIONS}.title`, value: 'Untitled' }],
  },
  suggestion: {
    message: 'Claude Code sent the whole conversation again, to suggest the next prompt.',
    remedy: `Set ${OPTIONS}.promptSuggestions to false.`,
    changes: [{ type: 'option', name: `${OPTIONS}.promptSuggestions`, value: false }],
  },
  other: {
    message: 'Claude Code made a request of its own, such as a compaction or a permission check.',
    remedy: 'Nothing to mend, unless you did not mean to use that feature.',
    changes: [],
  },
};

function caused(
  kind: Finding['kind'],
  tokens: Count,
  { code, ...cause }: Cause,
  fails = false,
): FindingPart {
  return { kind, tokens, cause: code, ...cause, fails };
}

function lossesOf({
  outcome,
  cause,
  lost,
  expired,
  request,
}: JudgedRequest): (FindingPart | false)[] {
  if (!cause) return [];
  if (outcome === 'excused')
    return [
      cause.code === 'expired'
        ? caused('expired', lost, cause)
        : caused('uncached', request.usage.input_tokens, cause),
    ];
  return [
    caused('miss', difference(lost, expired), cause, true),
    expired > 0 && caused('expired', expired, causeNamed('expired', 'service')),
  ];
}

function uncachedPart({ prompt, usage }: ModelRequest): FindingPart {
  if (prompt?.marks.length === 0)
    return caused('uncached', usage.input_tokens, causeNamed('no_marks'), true);
  return {
    ...OTHER,
    kind: 'uncached',
    tokens: usage.input_tokens,
    message:
      'FindingPart of the conversation was sent uncached again and again: no cache mark covered it.',
    remedy:
      'Remove any gateway or variable that drops cache marks, or try another release of the adapter.',
    fails: true,
  };
}

function wasteOf(request: ModelRequest): (FindingPart | false | undefined)[] {
  const { purpose, usage, duplicate_tokens } = request;
  const unasked = UNASKED[purpose];
  const shortLived = usage.cache_creation.ephemeral_5m_input_tokens;
  return [
    unasked && {
      ...OTHER,
      ...unasked,
      kind: 'unasked',
      tokens: total(PROMPT_COUNTERS.map((counter) => usage[counter])).value,
    },
    // Subagents always write for five minutes.
    isMainConversation(request) &&
      Boolean(shortLived) && {
        ...OTHER,
        kind: 'short_lifetime',
        tokens: shortLived,
        message:
          'The cache was written for five minutes, where a subscription normally gets an hour.',
        remedy:
          'Remove FORCE_PROMPT_CACHING_5M if it is set. Otherwise overage was in use, an API key paid, or Claude Code was an old one.',
      },
    isConversation(request) &&
      duplicate_tokens !== undefined && {
        ...OTHER,
        kind: 'duplicate',
        tokens: duplicate_tokens,
        message:
          'The same long text stood twice in one prompt. The figure is the simulator’s estimate, for each prompt.',
        remedy: 'Send it once. Claude Code loads CLAUDE.md by itself, so a client need not.',
      },
  ];
}

/** Each request's parts in the findings. */
export function partsOf(judged: JudgedRequest[]): FindingPart[][] {
  const uncached = new Set(
    judged.flatMap((one) => (one.repeatsUncached ? [one.previous, one.request] : [])),
  );
  return judged.map((one) =>
    [
      ...lossesOf(one),
      uncached.has(one.request) && uncachedPart(one.request),
      ...wasteOf(one.request),
    ].flatMap((part) => part || []),
  );
}

/** Gathers the parts of one request after another. */
export class Findings {
  readonly #found = new Map<string, Finding>();

  add(parts: FindingPart[], number: number): void {
    for (const part of parts) {
      const key = `${part.kind} ${part.evidence} ${part.message} ${part.remedy}`;
      const finding = this.#found.get(key) ?? { ...part, requests: [], tokens: null };
      this.#found.set(key, finding);
      finding.requests.push(number);
      // A text that stands twice is cached with the rest, so it does not add up over requests.
      finding.tokens =
        part.kind === 'duplicate'
          ? Math.max(finding.tokens ?? 0, part.tokens ?? 0)
          : plus(finding.tokens, part.tokens);
    }
  }

  /** Most tokens first. */
  ranked(): Finding[] {
    return [...this.#found.values()].sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
  }
}

export function findingsOf(judged: JudgedRequest[]): Finding[] {
  const findings = new Findings();
  for (const [index, parts] of partsOf(judged).entries()) findings.add(parts, index + 1);
  return findings.ranked();
}

/** The tokens that misses paid for again, and how many requests missed. */
export function missesIn(findings: Finding[]): { count: number; lost: number } {
  const misses = findings.filter(({ kind }) => kind === 'miss');
  return {
    count: misses.flatMap(({ requests }) => requests).length,
    lost: misses.reduce((sum, { tokens }) => sum + Number(tokens), 0),
  };
}
