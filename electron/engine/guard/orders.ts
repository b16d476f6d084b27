// What the console and its guard tell each other, as lines of JSON.
import type { Fault } from '#shared/messages/fault.ts';
import type { Environment } from '../platform/system.ts';

/** Every process of a job inherits this, and a daemon keeps it when it loses its parent. */
export const MARK_VARIABLE = 'ACP_QUALIFY_JOB';

/** In a live run, a Claude Code has to log its requests into this folder. */
export interface Counted {
  kind: 'counted';
  logsFolder: string;
}

/** In a rehearsal, a Claude Code has to ask the simulator, and keep out of the user's own folders. */
export interface Rehearsed {
  kind: 'rehearsed';
  simulator: string;
  scratch: string;
  /** The user's real home folder, and their Claude Code folder. */
  usersFolders: string[];
  /** The variables that an administrator's settings force on every Claude Code. */
  managed: Environment;
  /** The real home folder, if the user has hooks that must not run. There they count as a project's. */
  homeWithHooks?: string;
}

/** An agent of the user's choice may be a Claude Code, but its hooks and tools may not start another. */
export interface Unnested {
  kind: 'unnested';
}

export type Rule = Counted | Rehearsed | Unnested;

/** How far the console has counted a live run's requests. */
export interface Tally {
  /** How many more may leave. */
  remaining: number;
  logs: { folder: string; debugOffset: number }[];
}

/** Each says all that the guard needs, and shows that the console is alive. */
export interface Orders {
  mark: string;
  rule: Rule;
  /** The ids of the console's own children. Each of them leads a process group. */
  children: number[];
  /** The id of a watched client, which stays in the terminal's group. */
  client?: number;
  tally?: Tally;
}

export type GuardReport = 'ready' | Fault;
