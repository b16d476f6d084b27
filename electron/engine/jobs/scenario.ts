// What a run does: the three cases, or a watched client.
import type { Report } from '#shared/report/schema.ts';
import type { Context } from '../context/context.ts';
import type { RunInput } from '../sources/procedure/input.ts';
import { qualify } from '../sources/procedure/qualify.ts';
import { watch, type WatchInput } from '../sources/watch/watch.ts';
import type { JobControl } from '../context/control.ts';

export type Scenario = ({ kind: 'procedure' } & RunInput) | ({ kind: 'watch' } & WatchInput);

/** Whatever the scenario says, this is a rehearsal. Of its progress, only warnings and output are passed on. */
export async function rehearse(
  context: Context,
  scenario: Scenario,
  adapter: string | undefined,
  control: JobControl,
): Promise<Report> {
  const forced = { mode: 'rehearsal', candidate: true } as const;
  const quiet: JobControl = {
    ...control,
    onProgress: ({ warning, output }) =>
      (warning ?? output) && control.onProgress?.({ warning, output }),
  };
  if (scenario.kind === 'watch')
    return watch(
      context,
      { ...scenario, adapter, request: { ...scenario.request, ...forced } },
      quiet,
    );
  return (
    await qualify(
      context,
      { ...scenario, adapter, request: { ...scenario.request, ...forced } },
      quiet,
    )
  ).report;
}
