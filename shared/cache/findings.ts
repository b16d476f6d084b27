// What the judged requests come to: each kind of waste, with its tokens, price, cause and remedy.
import { z } from 'zod';
import { roundUsd } from '../base/figures.ts';
import { countSchema } from '../base/schemas.ts';
import { plus } from '../trace/tokens.ts';
import { CAUSE_CODES, causeSchema, describeDiagnosis } from './causes.ts';
import type { JudgedRequest } from './judge.ts';
import { partsOf, type FindingPart } from './parts.ts';
import { projectionOf, projectionSchema, recurrenceOf } from './projection.ts';
import type { Audience } from './routes.ts';
import { WASTE_KINDS, describeWaste } from './wastes.ts';

export const findingSchema = z.object({
  kind: z.enum(['miss', 'expired', ...WASTE_KINDS]),
  cause: z.enum(CAUSE_CODES).nullable(),
  label: causeSchema.shape.label.nullable(),
  evidence: causeSchema.shape.evidence.nullable(),
  requests: z.array(z.int()).describe('Their numbers, which count from 1.'),
  tokens: countSchema.describe(
    'The sum of the reported tokens; null if none were. For a miss, what this cause alone loses.',
  ),
  overlapping_tokens: z
    .int()
    .describe('Of its tokens, those that an earlier difference in the same prompts also lost.'),
  cost_usd: z
    .number()
    .nullable()
    .describe('An estimate of what a fix would save at list price; null if no model has a price.'),
  unpriced_requests: z.int().describe('How many of its requests that figure leaves out.'),
  projected: projectionSchema.nullable().describe('Null unless it grows with the history.'),
  recurrence: z.string().nullable().describe('How often it happens, in words.'),
  message: z.string(),
  remedy: z.string(),
  changes: causeSchema.shape.changes,
  fails: z.boolean().describe('Whether it fails a watch or an import.'),
});
export type Finding = z.infer<typeof findingSchema>;

/** Parts with the same key are one finding. */
export function keyOf(part: FindingPart): string {
  return 'waste' in part ? part.waste : JSON.stringify([part.kind, part.diagnosis]);
}

/** A finding with nothing added to it yet. */
export function newFinding(part: FindingPart, audience: Audience): Finding {
  const empty = {
    requests: [],
    tokens: null,
    overlapping_tokens: 0,
    cost_usd: null,
    unpriced_requests: 0,
    projected: null,
    recurrence: null,
  };
  if ('waste' in part)
    return {
      cause: null,
      label: null,
      evidence: null,
      ...describeWaste(part.waste, audience.route),
      ...empty,
    };
  const { kind, diagnosis } = part;
  const { code, ...cause } = describeDiagnosis(diagnosis, audience);
  const fails = kind === 'miss' || diagnosis.name === 'no_marks';
  return { kind, cause: code, ...cause, fails, ...empty };
}

export function addPart(finding: Finding, { tokens, usd, is_hidden }: FindingPart): void {
  // A text that stands twice is cached with the rest, so it does not add up over requests.
  finding.tokens =
    finding.kind === 'duplicate'
      ? Math.max(finding.tokens ?? 0, tokens ?? 0)
      : plus(finding.tokens, tokens);
  finding.cost_usd = roundUsd(plus(finding.cost_usd, usd));
  if (usd === null) finding.unpriced_requests += 1;
  if (is_hidden) finding.overlapping_tokens += tokens ?? 0;
}

/** The dearest first. Those with no price follow, by their tokens. */
export function ranked<T extends Pick<Finding, 'cost_usd' | 'tokens'>>(findings: Iterable<T>): T[] {
  const all = [...findings];
  // Where a longer lifetime would cost more than it keeps, there is nothing to save.
  for (const finding of all) finding.cost_usd &&= Math.max(0, finding.cost_usd);
  return all.sort(
    (a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || (b.tokens ?? 0) - (a.tokens ?? 0),
  );
}

export function findingsOf(judged: JudgedRequest[], audience: Audience): Finding[] {
  const found = new Map<string, { finding: Finding; first: FindingPart }>();
  for (const [index, parts] of partsOf(judged).entries()) {
    for (const part of parts) {
      const key = keyOf(part);
      const entry = found.get(key) ?? { finding: newFinding(part, audience), first: part };
      found.set(key, entry);
      entry.finding.requests.push(index + 1);
      addPart(entry.finding, part);
    }
  }
  for (const { finding, first } of found.values()) {
    const own = finding.requests.map((number) => judged[number - 1]).filter((one) => !!one);
    finding.projected = own[0] ? projectionOf(first, own[0]) : null;
    finding.recurrence = recurrenceOf(first, own, judged);
  }
  return ranked(Array.from(found.values(), ({ finding }) => finding));
}

/** The tokens that misses paid for again, and how many requests missed. */
export function missesIn(findings: Finding[]): { count: number; lost: number } {
  const misses = findings.filter(({ kind }) => kind === 'miss');
  return {
    count: new Set(misses.flatMap(({ requests }) => requests)).size,
    lost: misses.reduce((sum, one) => sum + Number(one.tokens) - one.overlapping_tokens, 0),
  };
}
