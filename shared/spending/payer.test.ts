import { expect, test } from 'vitest';
import { sdk } from '#fixtures/messages.ts';
import { sessionOf } from '#fixtures/runs.ts';
import { keyFault, loginFault, overageFault, planFault, sessionPayerFault } from './payer.ts';

const LOGIN = { loggedIn: true, authMethod: 'claude.ai', apiProvider: 'firstParty' };

test.for([
  [{ subscriptionType: 'pro' }, undefined],
  [{ subscriptionType: 'max' }, undefined],
  [{ subscriptionType: 'team' }, 'plan_unsupported'],
  [{ subscriptionType: 'enterprise' }, 'plan_unsupported'],
  [{ subscriptionType: null }, 'plan_unsupported'],
  [{ loggedIn: false, authMethod: 'none' }, 'not_logged_in'],
  [{ apiKeySource: 'ANTHROPIC_API_KEY', subscriptionType: null }, 'api_key_pays'],
  [{ authMethod: 'api_key', apiKeySource: 'ANTHROPIC_API_KEY' }, 'api_key_pays'],
  [{ authMethod: 'api_key_helper', apiKeySource: 'apiKeyHelper' }, 'api_key_pays'],
  [{ authMethod: 'oauth_token' }, 'not_subscription'],
  [{ authMethod: 'third_party', apiProvider: 'bedrock' }, 'not_subscription'],
  [{ authMethod: 'third_party', apiProvider: 'vertex' }, 'not_subscription'],
])('a login with %j gives %s', ([fields, code]) => {
  const status = { ...LOGIN, ...fields };
  expect((loginFault(status) ?? planFault(status.subscriptionType))?.code).toBe(code);
});

const account = (plan) => ({ kind: 'account', account: { plan } });
const helper = { kind: 'api_key', detail: 'apiKeyHelper' };

test.for([
  [[], undefined],
  [[account('max'), account('Claude Max')], undefined],
  [[helper, account('Claude Pro')], undefined],
  [[account('max'), helper], undefined],
  [[helper], 'payer_changed'],
  [[account('max'), { kind: 'api_key', detail: '/login managed key' }], 'payer_changed'],
  [[account('Claude Team')], 'payer_changed'],
])('a session that announces %j gives %s', ([statuses, code]) => {
  expect(sessionPayerFault(statuses, [])?.code).toBe(code);
});

test('"none" is no key', () => {
  expect(keyFault('none')).toBeNull();
});

test.for([
  [{ status: 'allowed', isUsingOverage: false }, false],
  [{ overageStatus: 'rejected' }, false],
  [{ overageStatus: 'allowed' }, true],
  [{ overageStatus: 'allowed_warning' }, true],
  [{ isUsingOverage: true }, true],
])('the rate-limit event %j stops a run with credits off: %s', ([rate_limit_info, stops]) => {
  const sessions = [sessionOf([sdk({ type: 'rate_limit_event', rate_limit_info })])];
  expect(overageFault({ credits: 'off' }, sessions) !== null).toBe(stops);
  expect(overageFault({ credits: 'allowed' }, sessions)).toBeNull();
});

test.for([
  ['none', ['ANTHROPIC_AUTH_TOKEN'], undefined],
  ['external', ['CLAUDE_CODE_USE_BEDROCK'], undefined],
  ['external', ['ANTHROPIC_MODEL'], 'payer_changed'],
])('a late %j with %j set aside gives %s', ([kind, setAside, code]) => {
  expect(sessionPayerFault([account('max'), { kind }], setAside)?.code).toBe(code);
});
