// What it takes to run a watch or a search again, in the form that is stored. No report holds any of it.
import { formatCommandLine } from '../agents/command-line.ts';
import type { RunRequest } from '../run/options.ts';
import type { WatchRequest } from '../run/watch-options.ts';

/** Text of the user's, after scrubbing. */
export interface KeptText {
  text: string;
  /** Whether each "~" in it stands for the home folder, and is not the user's own. */
  had_home: boolean;
  /** False if a secret or an identifier was removed, which only the user can put back. */
  is_whole: boolean;
  /** Tells apart most texts that differ in what was removed. Its 8 bits are too few to identify that. */
  check?: string;
}

/** A file's text is not stored. The digest shows whether the file still holds it. */
export interface KeptFile {
  path: KeptText;
  digest: string;
}

export interface WatchSpec {
  kind: 'watch';
  /** Absent for a watch of an editor. `env` has the NAME=VALUE words before the command. */
  client?: { env: KeptText[]; words: KeptText[]; folder: KeptText };
  options: Pick<
    WatchRequest,
    | 'min_reuse'
    | 'timeout_seconds'
    | 'max_requests'
    | 'own_programs'
    | 'stress'
    | 'beside_running_adapter'
  >;
  runtime_env: KeptText[];
  copies: KeptText[];
  replies?: KeptFile;
  adapter?: KeptText;
}

export interface ProcedureSpec {
  kind: 'procedure';
  options: Pick<
    RunRequest,
    'min_reuse' | 'timeout_seconds' | 'repeat' | 'grow' | 'continuation' | 'rebuild_context'
  >;
  model?: KeptText;
  expect?: KeptText;
  thread?: KeptFile;
}

export type Spec = WatchSpec | ProcedureSpec;

/** A text of a spec that is not whole. */
export interface Gap {
  label: string;
  /** What is left of it, with a marker such as "[token]" for each part that was removed. */
  text: string;
}

export function commandLineOf(spec: Spec | undefined): string | null {
  if (spec?.kind !== 'watch' || !spec.client) return null;
  const [command, ...args] = [...spec.client.env, ...spec.client.words].map(({ text }) => text);
  return formatCommandLine({ command, args });
}
