import type { Route } from '../cache/routes.ts';

/** The modes that the operator can choose. */
export const MODES = ['live', 'rehearsal', 'replay'] as const;
export const REPORT_MODES = [...MODES, 'imported'] as const;
export type Mode = (typeof MODES)[number];
export type ReportMode = (typeof REPORT_MODES)[number];

export function isFree(mode: ReportMode): boolean {
  return mode === 'rehearsal' || mode === 'replay';
}

const SIMULATED =
  'ran against a local simulator of the API. This shows what Claude Code sends, not how the real API responds.';

/** What a run in each mode may claim. It heads every screen and every export. */
export const CLAIMS: Record<ReportMode, { name: string; claim: string }> = {
  live: {
    name: 'Live run',
    claim: 'the token counts come from the real API, through your own adapter and login.',
  },
  rehearsal: {
    name: 'Rehearsal',
    claim: `a real adapter ${SIMULATED}`,
  },
  replay: {
    name: 'Replay',
    claim:
      'a recorded conversation was played back. This shows that ACP Qualify works, and says nothing about the real API or your adapter.',
  },
  imported: {
    name: 'Imported',
    claim:
      'the token counts come from the files. ACP Qualify cannot verify that they came from the real API.',
  },
};

export const OTHER_AGENT_EVIDENCE =
  'Probe: the token counts are what the agent reported. ACP Qualify cannot verify where they came from.';

const WITHOUT_ADAPTER: (Route | undefined)[] = ['sdk', 'python_sdk', 'cli'];

export function claimOf(mode: ReportMode, route?: Route): string {
  const hasNoAdapter = mode === 'rehearsal' && WITHOUT_ADAPTER.includes(route);
  return hasNoAdapter ? `a real Claude Code ${SIMULATED}` : CLAIMS[mode].claim;
}

export function evidenceOf(mode: ReportMode, route?: Route): string {
  return `${CLAIMS[mode].name}: ${claimOf(mode, route)}`;
}
