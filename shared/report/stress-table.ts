// The grid of what the cache survived under --stress.
import type { Stress, StressEventName } from '../cache/stress.ts';
import { table, type TableBlock } from '../document/blocks.ts';
import { statusCell, type Cell } from '../document/table.ts';

export const STRESS_TITLE = 'Stress test';

export const STRESS_REMINDER =
  'This was a stress test. Wherever it could, ACP Qualify itself changed the date, the git status and a temporary CLAUDE.md at each restart, as happens in real use.';

const RESULT_LABELS = { survived: 'Kept', lost: 'Lost', not_reached: 'Not tested' };

export function stressCell(result: Stress[number]['result']): Cell {
  return statusCell(result, RESULT_LABELS[result]);
}

export const EVENT_LABELS: Record<StressEventName, string> = {
  restart: 'Restart alone',
  tool_call: 'Tool call',
  thinking: 'Thinking',
  git_status: 'New git status',
  claude_md: 'Edited CLAUDE.md',
  new_day: 'New day',
};

export const EVENT_PHRASES: Record<StressEventName, string> = {
  restart: 'a restart',
  tool_call: 'a tool call',
  thinking: 'thinking',
  git_status: 'a changed git status',
  claude_md: 'an edited CLAUDE.md',
  new_day: 'a new day',
};

const WHY_NOT_REACHED: Record<StressEventName, string> = {
  restart: 'No conversation continued in a new Claude Code process.',
  tool_call:
    'No follow-up request contained a tool call. The simulated model needs Read, Glob or Grep to make one.',
  thinking: 'No follow-up request contained a thinking block. Thinking may be off.',
  git_status: 'Claude Code did not run in a git repository whose status shows new files.',
  claude_md:
    'Claude Code did not load ~/.claude/CLAUDE.md, and the stress test never edits a project’s own CLAUDE.md.',
  new_day: 'The date in the prompt did not change.',
};

const NEEDS_RESTART: StressEventName[] = ['git_status', 'claude_md', 'new_day'];

export function stressTable(stress: Stress): TableBlock {
  const resultOf = (name: StressEventName): string | undefined =>
    stress.find(({ event }) => event === name)?.result;
  const isUnreached = (name: StressEventName): boolean => resultOf(name) === 'not_reached';
  const why = (event: StressEventName): string => {
    if (!isUnreached(event)) return '';
    if (!NEEDS_RESTART.includes(event)) return WHY_NOT_REACHED[event];
    if (isUnreached('restart')) return 'This only matters after a restart, and there was none.';
    if (resultOf('restart') !== 'lost') return WHY_NOT_REACHED[event];
    return `${WHY_NOT_REACHED[event]} Or the miss at the restart hid this change.`;
  };
  const hasNotes = stress.some(({ event }) => isUnreached(event));
  return table(STRESS_TITLE, {
    head: ['Event', 'Cache', ...(hasNotes ? ['Why'] : [])],
    rows: stress.map(({ event, result }) => [
      EVENT_LABELS[event],
      stressCell(result),
      ...(hasNotes ? [why(event)] : []),
    ]),
    firstFigure: 3,
  });
}
