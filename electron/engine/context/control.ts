import type { JobProgress } from '#shared/fronts/jobs.ts';

/** What a front gives to any job: the way to cancel it, and to hear how it goes. */
export interface JobControl {
  signal: AbortSignal;
  onProgress?: (progress: JobProgress) => void;
  /** Asks the operator. Where nobody can be asked, the answer is no. */
  confirm?: (question: string) => Promise<boolean>;
}
