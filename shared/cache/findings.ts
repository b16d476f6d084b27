// What the judged requests come to: each kind of waste, with its tokens, cause and remedy.
import { z } from 'zod';
import { isOnClaude, type ModelRequest } from '../requests/request.ts';
import { OPTIONS, changesIn } from '../requests/setup.ts';
import { countSchema } from '../base/schemas.ts';
import { PROMPT_COUNTERS, difference, plus, total, type Count } from '../trace/tokens.ts';
import { CAUSE_CODES, causeSchema, describeDiagnosis, type Diagnosis } from './causes.ts';
import { hasSameInstructions } from './continuation.ts';
import { EXPIRY, type JudgedRequest } from './judge.ts';

export const findingSchema = z.object({
  kind: z.enum([
    'miss',
    'expired',
    'uncached',
    'unasked',
    'short_lifetime',
    'duplicate',
    'ignored',
  ]),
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

/** One request's part in a finding, as it is stored. Parts that differ only in their tokens are one finding. */
export type FindingPart = { tokens: Count } & (
  { kind: 'miss' | 'expired' | 'uncached'; diagnosis: Diagnosis } | { waste: keyof typeof WASTES }
);

type Waste = Pick<Finding, 'kind' | 'message' | 'remedy'> & Partial<Finding>;

/** The findings that are no miss, and so have no cause. */
const WASTES = {
  title: {
    kind: 'unasked',
    message: 'Claude Code asked a model for the session’s title.',
    remedy: `Give each session ${OPTIONS}.title, or a custom-title line in its transcript.`,
    changes: [{ type: 'option', name: `${OPTIONS}.title`, value: 'Untitled' }],
  },
  suggestion: {
    kind: 'unasked',
    message: 'Claude Code sent the whole conversation again, to suggest the next prompt.',
    remedy: `Set ${OPTIONS}.promptSuggestions to false.`,
    changes: [{ type: 'option', name: `${OPTIONS}.promptSuggestions`, value: false }],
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
    remedy:
      'Remove any gateway or variable that drops cache marks, or try another release of the adapter.',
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
  ignored: {
    kind: 'ignored',
    message:
      'The client changed its system prompt on resume, and the change never reached the model: this Claude Code keeps the one that a session began with.',
    remedy:
      'Put what varies into the newest user message. A custom system prompt with snapshot: false is sent anew, and then loses the cache.',
  },
} satisfies Record<string, Waste>;

function lossesOf({ outcome, diagnosis, lost, expired, request }: JudgedRequest): FindingPart[] {
  if (!diagnosis) return [];
  if (diagnosis.name === 'expired') return [{ kind: 'expired', diagnosis, tokens: lost }];
  if (outcome === 'excused')
    return [{ kind: 'uncached', diagnosis, tokens: request.usage.input_tokens }];
  const parts: FindingPart[] = [{ kind: 'miss', diagnosis, tokens: difference(lost, expired) }];
  if (expired > 0) parts.push({ kind: 'expired', diagnosis: EXPIRY, tokens: expired });
  return parts;
}

function uncachedPart({ prompt, usage }: ModelRequest): FindingPart {
  const tokens = usage.input_tokens;
  if (prompt?.marks.length !== 0) return { waste: 'unmarked', tokens };
  return { kind: 'uncached', diagnosis: { name: 'no_marks', evidence: 'prompts' }, tokens };
}

function wasteOf(request: ModelRequest): FindingPart[] {
  const { purpose, usage, duplicate_tokens } = request;
  if (request.is_pass) return [];
  if (purpose === 'title' || purpose === 'suggestion' || purpose === 'other')
    return [
      { waste: purpose, tokens: total(PROMPT_COUNTERS.map((counter) => usage[counter])).value },
    ];
  const parts: FindingPart[] = [];
  const shortLived = usage.cache_creation.ephemeral_5m_input_tokens;
  // Subagents always write for five minutes.
  if (shortLived && purpose !== 'subagent')
    parts.push({ waste: 'short_lifetime', tokens: shortLived });
  if (duplicate_tokens !== undefined) parts.push({ waste: 'duplicate', tokens: duplicate_tokens });
  return parts;
}

function isSystemPromptIgnored({ request, previous }: JudgedRequest): boolean {
  if (!request.prompt || !previous?.prompt || request.session !== previous.session) return false;
  // A client that gives none on resume means to keep the first.
  const isChanged = changesIn(previous.setup, request.setup, ['systemPrompt']).some(
    (name) => request.setup[name] !== undefined,
  );
  return isChanged && hasSameInstructions(request, previous);
}

/** Each request's parts in the findings. */
export function partsOf(judged: JudgedRequest[]): FindingPart[][] {
  const uncached = new Set<ModelRequest | undefined>();
  for (const { repeatsUncached, previous, request } of judged)
    if (repeatsUncached) uncached.add(previous).add(request);
  return judged.map((one) => {
    const parts = lossesOf(one);
    if (uncached.has(one.request)) parts.push(uncachedPart(one.request));
    if (isSystemPromptIgnored(one)) parts.push({ waste: 'ignored', tokens: null });
    if (isOnClaude(one.request)) parts.push(...wasteOf(one.request));
    return parts;
  });
}

function newFinding(part: FindingPart): Finding {
  const empty = { requests: [], tokens: null };
  if ('waste' in part)
    return {
      cause: null,
      evidence: null,
      changes: [],
      fails: false,
      ...WASTES[part.waste],
      ...empty,
    };
  const { kind, diagnosis } = part;
  const { code, ...cause } = describeDiagnosis(diagnosis);
  const fails = kind === 'miss' || diagnosis.name === 'no_marks';
  return { kind, cause: code, ...cause, fails, ...empty };
}

/** Gathers the parts of one request after another. */
export class Findings {
  readonly #found = new Map<string, Finding>();

  add(parts: FindingPart[], number: number): void {
    for (const part of parts) {
      const key = 'waste' in part ? part.waste : JSON.stringify([part.kind, part.diagnosis]);
      const finding = this.#found.get(key) ?? newFinding(part);
      this.#found.set(key, finding);
      finding.requests.push(number);
      // A text that stands twice is cached with the rest, so it does not add up over requests.
      finding.tokens =
        finding.kind === 'duplicate'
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
