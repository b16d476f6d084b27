import type { Finding } from '../cache/findings.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import type { Fault } from '../messages/fault.ts';
import type { PossibleWarning } from '../messages/warnings.ts';
import type { Report } from './schema.ts';

/** What a kind of run makes of its trace. The rest of a report is the same for all kinds. */
export interface Assessment {
  /** Why it did not pass, or would not if it ended now. */
  fault: Fault | null;
  judged: JudgedRequest[];
  findings: Finding[];
  warnings: PossibleWarning[];
  fields: Pick<
    Report,
    | 'model'
    | 'recorded_from'
    | 'thread'
    | 'session_options'
    | 'requests'
    | 'cases'
    | 'reuse'
    | 'continuation'
    | 'stress'
    | 'not_tried'
    | 'not_proven'
  >;
}
