// Whatever the operator starts has one shape: a spec, progress, a signal that cancels it, a result.
import type { JobKind } from '#shared/fronts/jobs.ts';
import type { Context } from '../context/context.ts';
import { holdRelease, resolveVersion } from '../releases/installs.ts';
import { learnAccount } from '../runtime/environment.ts';
import { audit } from './audit.ts';
import { importFiles } from '../sources/import/import.ts';
import { probe } from '../sources/probe/probe.ts';
import { qualify } from '../sources/procedure/qualify.ts';
import { check } from './check.ts';
import type { JobControl } from '../context/control.ts';
import { watchAndKeepSpec } from './scenario.ts';
import { runSearch } from './search.ts';

const JOBS = {
  procedure: qualify,
  watch: watchAndKeepSpec,
  import: importFiles,
  audit,
  search: runSearch,
  probe,
  install: async (context: Context, { version }: { version: string }, control: JobControl) =>
    holdRelease(context, await resolveVersion(context, version, control.signal), control),
  check,
} satisfies Record<
  JobKind,
  (context: Context, input: never, control: JobControl) => Promise<unknown>
>;

type Inputs = { [Kind in JobKind]: Parameters<(typeof JOBS)[Kind]>[1] };
type Results = { [Kind in JobKind]: Awaited<ReturnType<(typeof JOBS)[Kind]>> };

export type JobSpec<Kind extends JobKind> = { kind: Kind } & Inputs[Kind];
export type JobResult<Kind extends JobKind> = Results[Kind];

const RUNNERS: {
  [Kind in JobKind]: (
    context: Context,
    input: Inputs[Kind],
    control: JobControl,
  ) => Promise<Results[Kind]>;
} = JOBS;

export async function runJob<Kind extends JobKind>(
  context: Context,
  spec: JobSpec<Kind>,
  control: JobControl,
): Promise<JobResult<Kind>> {
  learnAccount(context);
  const kind: Kind = spec.kind;
  return RUNNERS[kind](context, spec, control);
}
