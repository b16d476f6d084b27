import type { Route } from '../cache/routes.ts';

/** The modes that the operator can choose. */
export const MODES = ['live', 'rehearsal', 'replay'] as const;
export const REPORT_MODES = [...MODES, 'imported'] as const;
export type Mode = (typeof MODES)[number];
export type ReportMode = (typeof REPORT_MODES)[number];

const SIMULATED =
  'against a local simulator. It shows what the runtime sends and is no evidence about the service.';

/** What a run in each mode may claim. It heads every screen and every export. */
export const CLAIMS: Record<ReportMode, { name: string; claim: string }> = {
  live: {
    name: 'Live run',
    claim:
      'any counters here are what the service reported, through the operator’s own adapter and login.',
  },
  rehearsal: {
    name: 'Rehearsal',
    claim: `a real adapter ${SIMULATED}`,
  },
  replay: {
    name: 'Replay',
    claim:
      'a recorded conversation. It shows that the console works and is no evidence about the service or your adapter.',
  },
  imported: {
    name: 'Imported',
    claim:
      'the counters are what the files say. The console cannot know whether they came from the service.',
  },
};

export const OTHER_AGENT_EVIDENCE =
  'Probe: the counters are what the agent reported. The console cannot know where they came from.';

const WITHOUT_ADAPTER: (Route | undefined)[] = ['sdk', 'python_sdk', 'cli'];

export function claimOf(mode: ReportMode, route?: Route): string {
  const hasNoAdapter = mode === 'rehearsal' && WITHOUT_ADAPTER.includes(route);
  return hasNoAdapter ? `a real Claude Code ${SIMULATED}` : CLAIMS[mode].claim;
}

export function evidenceOf(mode: ReportMode, route?: Route): string {
  return `${CLAIMS[mode].name}: ${claimOf(mode, route)}`;
}
