import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '#shared/base/time.ts';

export interface MadeUpAccount {
  email: string;
  organisation: string;
  plan: string;
}

export const REHEARSAL_ACCOUNT: MadeUpAccount = {
  email: 'rehearsal@example.invalid',
  organisation: 'Throwaway Login Ltd',
  plan: 'max',
};

/** Makes Claude Code believe that it is logged in. No service would accept these tokens. */
export function writeMadeUpLogin(configFolder: string, account: MadeUpAccount): void {
  const now = Date.now();
  const claudeAiOauth = {
    accessToken: 'sk-ant-oat01-made-up',
    refreshToken: 'sk-ant-ort01-made-up',
    expiresAt: now + 365 * DAY,
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: account.plan,
  };
  const oauthAccount = {
    accountUuid: randomUUID(),
    emailAddress: account.email,
    organizationUuid: randomUUID(),
    organizationName: account.organisation,
    // With a complete and fresh profile, the runtime does not try to fetch one.
    billingType: 'stripe_subscription',
    accountCreatedAt: new Date(now - DAY),
    subscriptionCreatedAt: new Date(now - DAY),
    ccOnboardingFlags: {},
    profileFetchedAt: now,
  };
  mkdirSync(configFolder, { recursive: true });
  writeFileSync(join(configFolder, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
  writeFileSync(join(configFolder, '.claude.json'), JSON.stringify({ oauthAccount }));
}
