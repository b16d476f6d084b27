// What the cache made of each event that --stress brings about.
import { z } from 'zod';
import { keysOf } from '../base/collections.ts';
import type { Surroundings } from '../trace/events.ts';
import { blocksIn } from '../trace/prompt.ts';
import type { CauseName } from './causes.ts';
import { followsRestart, isDecisive, type JudgedRequest } from './judge.ts';

interface StressEvent {
  /** Whether the event lay between a request and the one that it continues. */
  isBefore: (judged: JudgedRequest) => boolean;
  /** The causes of a miss that are its doing. */
  causes: CauseName[];
}

function changed(what: keyof Surroundings): StressEvent {
  return {
    isBefore: (judged) =>
      followsRestart(judged) &&
      judged.request.surroundings?.[what] !== judged.previous?.surroundings?.[what],
    causes: [what],
  };
}

function inHistory(kind: string, causes: CauseName[]): StressEvent {
  return {
    isBefore: ({ request: { prompt } }) =>
      prompt !== undefined && blocksIn(prompt).some((block) => block.kind === kind),
    causes,
  };
}

const EVENTS = {
  // It is to blame for each loss after a restart that no other event explains.
  restart: { isBefore: followsRestart, causes: [] },
  tool_call: inHistory('tool_use', ['tool_id', 'tool_call', 'tool_result']),
  thinking: inHistory('thinking', ['thinking', 'thinking_cleared']),
  git_status: changed('git_status'),
  claude_md: changed('claude_md'),
  new_day: changed('new_day'),
} satisfies Record<string, StressEvent>;

export const STRESS_EVENTS = keysOf(EVENTS);

export const stressSchema = z.array(
  z.object({
    event: z.enum(STRESS_EVENTS),
    result: z.enum(['survived', 'lost', 'not_reached']),
  }),
);
export type Stress = z.infer<typeof stressSchema>;
export type StressEventName = Stress[number]['event'];

function blamedFor(cause: CauseName, judged: JudgedRequest): StressEventName | undefined {
  const events: Record<StressEventName, StressEvent> = EVENTS;
  const event = STRESS_EVENTS.find((name) => events[name].causes.includes(cause));
  return event ?? (followsRestart(judged) ? 'restart' : undefined);
}

/** After such a difference, the rest of two prompts can no longer be compared. */
const HIDING: CauseName[] = [
  'model',
  'flattened',
  'missing_context',
  'history',
  'no_marks',
  'below_minimum',
];

function showsEveryCause({ differences }: JudgedRequest): boolean {
  return !differences.some(({ diagnosis }) => HIDING.includes(diagnosis.name));
}

/** It rests on the requests alone, so it also says what a scenario reached without --stress. */
export function stressOf(judged: JudgedRequest[]): Stress {
  const decisive = judged.filter(isDecisive);
  const lost = new Set(
    decisive.flatMap((one) =>
      one.differences.map(({ diagnosis }) => blamedFor(diagnosis.name, one)),
    ),
  );
  const telling = decisive.filter(showsEveryCause);
  return STRESS_EVENTS.map((event) => {
    if (lost.has(event)) return { event, result: 'lost' };
    return { event, result: telling.some(EVENTS[event].isBefore) ? 'survived' : 'not_reached' };
  });
}
