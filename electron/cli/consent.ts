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
      new Option(
        '--credits <state>',
        'state that paid Usage credits are off, or allow them to be billed',
      ).choices(CHOICES),
    )
    .option(
      '--credits-just-turned-off',
      'continue although Claude Code still reports that credits are on',
    )
    .option(
      '--credits-unverified',
      'continue although Claude Code cannot say whether credits are off',
    );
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
  tell(`${spend}\n${CREDITS_WARNING}\nCheck them at ${USAGE_SETTINGS_URL}`);
  const answer =
    flags.credits ??
    (await ask(
      'Type "off" if Usage credits are off, or "allowed" if they may be billed. Press Enter to stop: ',
    ));
  return consentOf({ ...flags, credits: CHOICES.find((choice) => choice === answer) });
}

/** Whether you agreed on the terminal, and so are there to give readings. A script is never asked. */
export function wasAsked(flags: CreditsFlags, { credits }: Consent): boolean {
  return flags.credits === undefined && credits !== null;
}
