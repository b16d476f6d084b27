// Whatever the operator starts has one shape: a spec, progress, a signal that cancels it, a result.
import type { JobKind } from '#shared/fronts/jobs.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { learnAccount } from '../runtime/environment.ts';

/** Each is loaded when it is needed, as loading all would take longer than a later audit does. */
const JOBS = {
  procedure: async () => (await import('../sources/procedure/qualify.ts')).qualify,
  watch: async () => (await import('./scenario.ts')).watchAndKeepSpec,
  import: async () => (await import('../sources/import/import.ts')).importFiles,
  audit: async () => (await import('./audit.ts')).audit,
  search: async () => (await import('./search.ts')).runSearch,
  probe: async () => (await import('../sources/probe/probe.ts')).probe,
  install: async () => (await import('./install.ts')).install,
  check: async () => (await import('./check.ts')).check,
} satisfies Record<JobKind, () => Promise<Job<never, unknown>>>;

type Job<Input, Result> = (context: Context, input: Input, control: JobControl) => Promise<Result>;
type Loaded<Kind extends JobKind> = Awaited<ReturnType<(typeof JOBS)[Kind]>>;
type Inputs = { [Kind in JobKind]: Parameters<Loaded<Kind>>[1] };
type Results = { [Kind in JobKind]: Awaited<ReturnType<Loaded<Kind>>> };

export type JobSpec<Kind extends JobKind> = { kind: Kind } & Inputs[Kind];
export type JobResult<Kind extends JobKind> = Results[Kind];

const LOADERS: { [Kind in JobKind]: () => Promise<Job<Inputs[Kind], Results[Kind]>> } = JOBS;

export async function runJob<Kind extends JobKind>(
  context: Context,
  spec: JobSpec<Kind>,
  control: JobControl,
): Promise<JobResult<Kind>> {
  learnAccount(context);
  const kind: Kind = spec.kind;
  const job = await LOADERS[kind]();
  return job(context, spec, control);
}
