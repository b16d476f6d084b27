// What a front hears of a job, whatever its kind.
import type { AgentReport } from '../agents/probe.ts';
import type { Report } from '../report/schema.ts';
import type { Search } from '../trials/search.ts';

export type JobKind =
  'procedure' | 'watch' | 'import' | 'audit' | 'search' | 'probe' | 'install' | 'check';

export const BUSY = 'Something else is running. Wait for it to end, or stop it.';

/** What a client that the watch does not start has to be given. */
export interface EditorSetup {
  path: string;
  /** Where a rehearsal's runtime looks for transcripts. */
  configFolder: string | null;
}

/** Each piece of progress has only the fields that are new. */
export interface JobProgress {
  report?: Report;
  search?: Search;
  /** What a probe found. */
  agent?: AgentReport;
  /** What is being done now. */
  activity?: string;
  /** Something that the user may want to stop the job for. */
  warning?: string;
  relay?: EditorSetup;
  /** What a watched client has printed. */
  output?: string;
}

/** All the progress of a job so far. */
export interface JobView extends Omit<JobProgress, 'warning'> {
  kind: JobKind;
  id: string;
  isRunning: boolean;
  /** The user has asked it to stop, and it is still cleaning up. */
  isStopping?: boolean;
  /** It ended in an error, which the action that started it shows. */
  hasFailed?: boolean;
}
