// What has to be agreed before anything is spent.
import { Stop, throwIfFault, whatHappened } from '#shared/messages/fault.ts';
import type { CreditsSwitch } from '#shared/plan-usage/from-runtime.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { creditsFault } from '#shared/spending/payer.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import type { Simulation } from '../simulator/server.ts';
import type { Resources } from '../store/resources.ts';
import type { AdapterChoice } from './backend.ts';
import { openStage, type Stage } from './stage.ts';

/** As `openStage`, for work that is about to send prompts. */
export function openStageForPrompts(
  context: Context,
  resources: Resources,
  { mode, credits }: Pick<AdapterChoice, 'mode'> & Consent,
  simulation: Simulation,
): Promise<Stage> {
  if (mode === 'live') {
    if (credits === null) throw new Stop('credits_unconfirmed');
    resources.claimSpending();
  }
  return openStage(context, resources, mode, simulation);
}

/** Throws unless the runtime bears out what the operator said of their credits, or they overrule it. */
export async function assertCredits(
  consent: Consent,
  credits: CreditsSwitch,
  { confirm }: JobControl,
): Promise<void> {
  throwIfFault(creditsFault(consent, credits));
  if (consent.credits !== 'off' || credits !== 'unknown' || consent.credits_unverified) return;
  const question = `${whatHappened({ code: 'credits_unknown' })} If they are on, these requests can be billed. Are you sure that they are off?`;
  if (!(await confirm?.(question))) throw new Stop('credits_unknown');
}
