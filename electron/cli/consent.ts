import { createInterface } from 'node:readline/promises';
import { Option, type Command } from 'commander';
import { Stop } from '#shared/messages/fault.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { CREDITS_WARNING, USAGE_SETTINGS_URL } from '#shared/spending/notices.ts';
import { tell } from './terminal.ts';

const CHOICES = ['off', 'allowed'] as const;

export interface CreditsFlags {
  credits?: (typeof CHOICES)[number];
  creditsJustTurnedOff?: boolean;
  creditsUnverified?: boolean;
}

export function withCreditsOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--credits <state>', 'paid Usage credits are off, or overage is allowed').choices(
        CHOICES,
      ),
    )
    .option('--credits-just-turned-off', 'go on although the runtime still reports them on')
    .option('--credits-unverified', 'go on although the runtime cannot say whether they are off');
}

/** The lower-case answer; blank where there is no terminal to ask on. */
async function ask(question: string): Promise<string> {
  if (!process.stdin.isTTY) return '';
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(question)).trim().toLowerCase();
  } catch {
    throw new Stop('cancelled');
  } finally {
    terminal.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/.test(await ask(`${question} [y/N] `));
}

export function consentOf({
  credits,
  creditsJustTurnedOff = false,
  creditsUnverified = false,
}: CreditsFlags): Consent {
  return {
    credits: credits ?? null,
    credits_just_turned_off: creditsJustTurnedOff,
    credits_unverified: creditsUnverified,
  };
}

/** Says what is about to be spent, and asks about credits unless a flag has answered. */
export async function askConsent(flags: CreditsFlags, spend: string): Promise<Consent> {
  tell(`${spend}\n${CREDITS_WARNING}\nSee ${USAGE_SETTINGS_URL}`);
  const answer =
    flags.credits ??
    (await ask('Type "off" if credits are off, or "allowed" to allow overage. Enter stops: '));
  return consentOf({ ...flags, credits: CHOICES.find((choice) => choice === answer) });
}
