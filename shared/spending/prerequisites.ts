import type { AdapterLocation } from '../base/commands.ts';
import type { Fault } from '../messages/fault.ts';
import type { PlanState } from '../plan-usage/from-runtime.ts';
import type { Runtime } from '../base/runtime.ts';
import type { Notice } from '../messages/warnings.ts';

export const CHECK_LABELS = {
  node: 'Node.js',
  adapter: 'Adapter',
  claude_code: 'Claude Code',
  login: 'Login',
  plan: 'Plan',
} as const;

export interface Check {
  id: keyof typeof CHECK_LABELS;
  /** "unchecked" when an earlier failure made the check impossible. */
  status: 'passed' | 'blocked' | 'unchecked';
  found: string;
  fault: Fault | null;
}

export interface Prerequisites {
  checks: Check[];
  runtime: Runtime;
  adapter?: AdapterLocation;
  /** Masked, for the screen only. */
  account: string | null;
  set_aside: string[];
  /** Settings that reach the runtime although it is isolated. */
  notices: Notice[];
}

/** What the operator sees before deciding on a run. */
export interface Readiness extends Prerequisites {
  ready: boolean;
  plan_state: PlanState;
}

export function firstFault({ checks }: Prerequisites): Fault | null {
  return checks.find(({ fault }) => fault)?.fault ?? null;
}
