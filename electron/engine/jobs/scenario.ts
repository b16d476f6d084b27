// Runs a scenario: as the user gave it, or as a trial.
import { optionsIn, variablesIn } from '#shared/report/apply-changes.ts';
import { REMEDY_VARIABLES } from '#shared/cache/causes.ts';
import { InputError } from '#shared/base/input.ts';
import { Stop } from '#shared/messages/fault.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
import { parseRuntimeEnv, reportedVariables } from '#shared/run/runtime-env.ts';
import { isPlainSwitch } from '#shared/spending/payer-variables.ts';
import { publishable } from '#shared/trials/missing-lines.ts';
import { addsLines, type Trial, type TrialChange } from '#shared/trials/trial.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { qualify } from '../sources/procedure/qualify.ts';
import { ContextLines } from '../sources/watch/context-lines.ts';
import { watch } from '../sources/watch/watch.ts';
import { watchSpecOf, type Scenario, type WatchScenario } from './spec.ts';

/** The spec is made afterwards, because a run teaches the scrubber the account's identifiers. */
export async function watchAndKeepSpec(
  context: Context,
  scenario: WatchScenario,
  control: JobControl,
): Promise<Report> {
  const report = await watch(context, scenario, control);
  try {
    if (wasStored(report)) context.store.runSpecs.add(report.id, watchSpecOf(context, scenario));
  } catch (error) {
    // A report may have cost allowance, and must not be lost over its spec.
    if (!(error instanceof Stop)) throw error;
    control.onProgress?.({ warning: `The command was not stored. ${error.message}` });
  }
  return report;
}

const REHEARSAL = { mode: 'rehearsal', candidate: true } as const;

/** A trial's own report would be taken for the search's, so only warnings and output are passed on. */
function quietly(control: JobControl): JobControl {
  return {
    ...control,
    onProgress({ warning, output }) {
      if (warning || output) control.onProgress?.({ warning, output });
    },
  };
}

/** A resumed search takes its changes from the store, and the user has confirmed only its command. */
function isHarmless(change: TrialChange): boolean {
  if (change.type === 'variable') return isPlainSwitch(change.name, change.value);
  return change.type !== 'option' || /\boptions\.(?:title|promptSuggestions)$/.test(change.name);
}

/** A fix only holds with what the scenario was given, and with the remedies that it inherited. */
function variablesOf({ env, scrubber }: Context, { client, request }: WatchScenario): string[] {
  const inherited = Object.entries({ ...env, ...client?.env }).filter(
    (pair): pair is [string, string] => REMEDY_VARIABLES.includes(pair[0]) && Boolean(pair[1]),
  );
  const variables = {
    ...Object.fromEntries(inherited),
    ...parseRuntimeEnv(request.runtime_env ?? []),
  };
  return reportedVariables(variables).map(scrubber.scrub);
}

/** Whatever the scenario says, this is a rehearsal. Only a watched client can be given changes. */
export async function rehearse(
  context: Context,
  scenario: Scenario,
  changes: TrialChange[],
  control: JobControl,
): Promise<{ report: Report } & Pick<Trial, 'missing_lines' | 'variables'>> {
  if (scenario.kind === 'procedure') {
    const request = { ...scenario.request, ...REHEARSAL };
    const { report } = await qualify(context, { ...scenario, request }, quietly(control));
    return { report, missing_lines: [] };
  }

  if (!changes.every(isHarmless))
    throw new InputError(
      'That search contains a change that ACP Qualify would not make. Start a new search.',
    );
  const variables = {
    ...parseRuntimeEnv(scenario.request.runtime_env ?? []),
    ...variablesIn(changes),
  };
  const runtime_env = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const request = { ...scenario.request, ...REHEARSAL, runtime_env };
  const lines = new ContextLines(addsLines(changes));
  const trial = { options: optionsIn(changes), lines };
  const report = await watchAndKeepSpec(context, { ...scenario, request, trial }, quietly(control));
  const missing_lines = lines.missing.map(({ place, attachment }) => ({
    place,
    attachment: publishable(attachment, context.scrubber.scrub),
  }));
  return { report, missing_lines, variables: variablesOf(context, scenario) };
}
