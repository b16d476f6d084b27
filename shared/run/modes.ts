export const MODES = ['live', 'rehearsal', 'replay'] as const;
export type Mode = (typeof MODES)[number];

/** What a run in each mode may claim. It heads every screen and every export. */
export const EVIDENCE: Record<Mode, string> = {
  live: 'Live run: any counters here are what the service reported, through the operator’s own adapter and login.',
  rehearsal:
    'Rehearsal: a real adapter against a local simulator. It shows what the runtime sends and is no evidence about the service.',
  replay:
    'Replay: a recorded conversation. It shows that the console works and is no evidence about the service or your adapter.',
};

export const DEFAULTS = { timeout_seconds: 120, min_reuse: 0.9 };

export const DEFAULT_PLAN = {
  model: 'claude-opus-5',
  repeat: 1,
  continuation: false,
  rebuild_context: false,
};
