// The variables that decide who pays for a request, and where it goes.

const PROVIDERS = [
  'BEDROCK',
  'VERTEX',
  'FOUNDRY',
  'MANTLE',
  'GATEWAY',
  'ANTHROPIC_AWS',
  'ANTHROPIC_GOOGLE_CLOUD',
];

export const PROVIDER_SWITCHES = PROVIDERS.map((name) => `CLAUDE_CODE_USE_${name}`);

/** Those that make the runtime use a bare token or another provider. */
export const OTHER_PAYERS = [
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  ...PROVIDER_SWITCHES,
];

/** A settings file can set these, so a watched session blanks them all. */
export const BLANKED_PAYERS = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_BASE_URL',
  'ANTHROPIC_UNIX_SOCKET',
  'ANTHROPIC_CUSTOM_HEADERS',
  ...OTHER_PAYERS,
];

const PAYER = new RegExp(
  `^(?:${[
    ...BLANKED_PAYERS,
    // Models and betas shape the prompt and not the bill, and have to reach the runtime.
    String.raw`ANTHROPIC_(?!\w*MODEL|BETAS$)\w+`,
    String.raw`CLAUDE_CODE_\w*(?:OAUTH|API_KEY|API_BASE_URL|ACCESS_TOKEN|HOST_AUTH|HOST_CREDS|BY_HOST|SETTINGS_PATH)\w*`,
    String.raw`CLAUDE_CODE_EXECUTABLE|CLAUDE_\w*CONFIG_DIR|USE_\w+_OAUTH`,
  ].join('|')})$`,
  'i',
);

export function isPayerVariable(name: string): boolean {
  return PAYER.test(name);
}

const SWITCH = /^(?:CLAUDE_CODE_|ANTHROPIC_\w*MODEL|DISABLE_|ENABLE_|FORCE_|MAX_)\w*$/;

/** One of the runtime's own, set to a word or a number: neither a secret, a path nor a program. */
export function isPlainSwitch(name: string, value: string): boolean {
  return SWITCH.test(name) && !isPayerVariable(name) && /^[\w.[\]-]{0,40}$/.test(value);
}
