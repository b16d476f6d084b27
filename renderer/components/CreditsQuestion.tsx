import type { JSX, ReactNode } from 'react';
import type { CreditsSwitch } from '#shared/plan-usage/from-runtime.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { CREDITS_WARNING } from '#shared/spending/notices.ts';
import { creditsFault } from '#shared/spending/payer.ts';
import { ask } from '../state/api.ts';
import { Button } from './Button.tsx';
import { Notice, reveal } from './Notice.tsx';
import { Choice, Tick } from './fields.tsx';

export const NO_CONSENT: Consent = {
  credits: null,
  credits_just_turned_off: false,
  credits_unverified: false,
};

const ANSWERS = {
  off: {
    label: 'Credits are off',
    hint: 'If Claude Code reports any overage, the run stops before its next request.',
  },
  allowed: {
    label: 'Overage is allowed',
    hint: 'Credits are on, and requests beyond your plan’s limit may be billed to them.',
  },
};

/** Why nothing may be spent yet. */
export function consentObstacle(consent: Consent, creditsSwitch: CreditsSwitch): string | null {
  if (consent.credits === null) return 'Say whether credits are off.';
  return creditsFault(consent, creditsSwitch) && 'Claude Code reports that credits are on.';
}

export function UsageSettingsLink(): JSX.Element {
  return (
    <Button look="link" onClick={() => void ask('openUsageSettings', undefined)}>
      Open Settings &gt; Usage
    </Button>
  );
}

interface Props {
  /** What will be sent. */
  spend: string;
  consent: Consent;
  creditsSwitch: CreditsSwitch;
  onChange: (consent: Consent) => void;
  children?: ReactNode;
}

export function CreditsQuestion({
  spend,
  consent,
  creditsSwitch,
  onChange,
  children,
}: Props): JSX.Element {
  return (
    <>
      <Notice tone="warning">
        <strong>{CREDITS_WARNING}</strong>
        <p>{spend}</p>
        <p>
          <UsageSettingsLink />
        </p>
      </Notice>
      {children}
      <Choice
        legend="What does Settings > Usage say about paid Usage credits?"
        look="cards"
        options={ANSWERS}
        value={consent.credits}
        onChange={(credits) => onChange({ ...NO_CONSENT, credits })}
      />
      {consent.credits === 'off' && creditsSwitch === 'on' && (
        <div ref={reveal}>
          <Notice tone="bad">
            <p>Claude Code reports that credits are on. Turn them off in Settings &gt; Usage.</p>
            <Tick
              label="I have just turned them off"
              hint="Claude Code’s information can be an hour old. The report records your answer, and the run still stops at any sign of overage."
              checked={consent.credits_just_turned_off}
              onChange={(credits_just_turned_off) =>
                onChange({ ...consent, credits_just_turned_off })
              }
            />
          </Notice>
        </div>
      )}
    </>
  );
}
