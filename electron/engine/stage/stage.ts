import type { PlanState } from '#shared/plan-usage/from-runtime.ts';
import type { Prerequisites } from '#shared/run/prerequisites.ts';
import type { Peer } from '../acp/peer.ts';
import type { Transcripts } from '../claude/transcripts.ts';
import type { Simulator } from '../simulator/server.ts';

/** What is on the other end of the ACP stream. The three modes differ in nothing else. */
export interface Stage {
  prerequisites: Prerequisites;
  cwd: string;
  /** Variables that each session has to blank. */
  overridden: string[];
  connect: () => Peer;
  /** Absent in a replay, which has no runtime to read them. */
  transcripts?: Transcripts;
  /** Only in a rehearsal. */
  simulator?: Simulator;
  /** Only in live mode: the plan's state as the stage opened, and the way to ask again. */
  plan?: { before: PlanState; query: () => Promise<PlanState> };
}
