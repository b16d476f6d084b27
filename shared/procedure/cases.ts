import type { CachePolicy } from '../thread/session-options.ts';
import type { Procedure } from './options.ts';

export type CaseId =
  | 'initial'
  | 'reconstructed'
  | 'off'
  | 'continuation_warmup'
  | 'native_continuation'
  | 'reconstructed_continuation'
  | 'grown';

interface CaseKind {
  purpose: string;
  policy: CachePolicy;
  prompts: number;
  /** The case whose prompt this one should repeat. */
  baseline?: CaseId;
  /** The case that should have left its prompt in the cache. */
  continues?: CaseId;
}

export const CASES: Record<CaseId, CaseKind> = {
  initial: { purpose: 'Writes the thread to the cache', policy: 'runtime', prompts: 1 },
  reconstructed: {
    purpose: 'Rebuilds the thread in a new session, and expects a cache hit',
    policy: 'runtime',
    prompts: 1,
    baseline: 'initial',
    continues: 'initial',
  },
  off: {
    purpose: 'Sends the thread with caching off',
    policy: 'off',
    prompts: 1,
    baseline: 'initial',
    continues: 'initial',
  },
  continuation_warmup: {
    purpose: 'Starts a session that Claude Code saves itself',
    policy: 'runtime',
    prompts: 2,
  },
  native_continuation: {
    purpose: 'Resumes the saved session',
    policy: 'runtime',
    prompts: 1,
    continues: 'continuation_warmup',
  },
  reconstructed_continuation: {
    purpose: 'Rebuilds the saved session instead of resuming it',
    policy: 'runtime',
    prompts: 1,
    baseline: 'native_continuation',
    continues: 'continuation_warmup',
  },
  grown: {
    purpose: 'Rebuilds the history so far, and asks another question',
    policy: 'runtime',
    prompts: 1,
  },
};

export const CORE_CASES: CaseId[] = ['initial', 'reconstructed', 'off'];
export const CONTINUATION_CASES: CaseId[] = [
  'continuation_warmup',
  'native_continuation',
  'reconstructed_continuation',
];

type Shape = Pick<Procedure, 'repeat' | 'continuation' | 'grow'>;

export function plannedCases({ repeat, continuation, grow }: Shape): CaseId[] {
  return [
    'initial',
    ...Array<CaseId>(repeat).fill('reconstructed'),
    'off',
    ...(continuation ? CONTINUATION_CASES : []),
    ...Array<CaseId>(grow).fill('grown'),
  ];
}

/** The position of the case that should have left this one's prompt in the cache, or -1. */
export function continuedCase(cases: CaseId[], position: number): number {
  const id = cases[position] ?? 'initial';
  return id === 'grown'
    ? cases.findLastIndex(
        (other, at) => at < position && (other === id || other === 'reconstructed'),
      )
    : cases.findIndex((other) => other === CASES[id].continues);
}

export function plannedRequests(shape: Shape): number {
  return plannedCases(shape).reduce((sum, id) => sum + CASES[id].prompts, 0);
}

/** Tells repeats apart: "reconstructed 2". */
export function caseName(cases: { id: CaseId }[], index: number): string {
  const id = cases[index]?.id ?? '';
  const first = cases.findIndex((other) => other.id === id);
  return first === cases.findLastIndex((other) => other.id === id)
    ? id
    : `${id} ${index - first + 1}`;
}
