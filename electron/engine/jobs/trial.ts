// Rehearses a scenario with a trial's changes.
import { assignmentsIn, optionsIn, type TrialSetup } from '#shared/trials/mend.ts';
import { publishable, type MissingLine } from '#shared/trials/missing-lines.ts';
import type { Report } from '#shared/report/schema.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import type { Context } from '../context/context.ts';
import { holdRelease } from '../releases/installs.ts';
import { ContextLines } from '../sources/watch/context-lines.ts';
import type { JobControl } from '../context/control.ts';
import { rehearse, type Scenario } from './scenario.ts';

export type WatchScenario = Extract<Scenario, { kind: 'watch' }>;

export interface TrialRun {
  report: Report;
  missing: MissingLine[];
}

export async function runTrial(
  context: Context,
  given: WatchScenario,
  { release, changes }: TrialSetup,
  control: JobControl,
): Promise<TrialRun> {
  const { request, adapter } = given;
  const variables = {
    ...parseRuntimeEnv(request.runtime_env ?? []),
    ...parseRuntimeEnv(assignmentsIn(changes)),
  };
  const lines = new ContextLines(changes.some(({ type }) => type === 'transcript_lines'));
  const scenario: WatchScenario = {
    ...given,
    request: { ...request, runtime_env: Object.entries(variables).map((one) => one.join('=')) },
    trial: { options: optionsIn(changes), lines },
  };
  const held = release === null ? null : await holdRelease(context, release, control);
  const report = await rehearse(context, scenario, held?.adapter ?? adapter, control).finally(
    held?.letGo,
  );
  return {
    report,
    missing: lines.missing.map((line) => ({
      ...line,
      attachment: publishable(line.attachment, context.scrubber.scrub),
    })),
  };
}
