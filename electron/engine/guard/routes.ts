// Where settings files send a Claude Code's requests. They outrank its environment.
import { dirname, join, resolve } from 'node:path';
import { PROVIDER_SWITCHES } from '#shared/spending/payer-variables.ts';
import { outputOf, orUndefined } from '../platform/primitives.ts';
import { settingsText } from '../platform/settings-text.ts';
import type { Environment } from '../platform/system.ts';

/**
 * With this variable, Claude Code takes no host, token or model from the `env` of any settings
 * file, and passes the variable on to its hooks and tools. Its value only has to name an unset
 * variable. CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST does the same, but also ignores the rehearsal's
 * stored login and proxy, so that a hook's Claude Code has no login and other calls get out.
 */
export const IGNORE_SETTINGS_HOSTS = {
  name: 'CLAUDE_CODE_HOST_AUTH_ENV_VAR',
  value: 'ACP_QUALIFY_NO_TOKEN',
};

export const OTHER_ROUTES = ['ANTHROPIC_UNIX_SOCKET', ...PROVIDER_SWITCHES];

/** The names of the variables that lead model requests away from the simulator. */
export function detoursIn(env: Environment, simulator: string): string[] {
  const names = OTHER_ROUTES.filter((name) => !/^(?:|0|false)$/.test(env[name] ?? ''));
  // An empty host stands for the real service.
  const host = env.ANTHROPIC_BASE_URL ?? simulator;
  return host === simulator ? names : ['ANTHROPIC_BASE_URL', ...names];
}

function envOfText(text: string): Environment | undefined {
  return orUndefined(() => {
    const { env } = JSON.parse(text.trim()) as { env?: object };
    return Object.fromEntries(Object.entries(env ?? {}).map(([name, value]) => [name, `${value}`]));
  });
}

export function envOfFile(path: string): Environment {
  return envOfText(settingsText(path)) ?? {};
}

/** `--settings` takes a path or JSON, and nothing in a joined command line marks where that ends. */
export function envOfFlag(args: string, workingFolder: string): Environment {
  const rest = /(?:^| )--settings[ =]\s*(.*)/s.exec(args)?.[1] ?? '';
  for (const { index } of rest.matchAll(/ |$/g)) {
    const value = rest.slice(0, index);
    const env = envOfText(
      value.startsWith('{') ? value : settingsText(resolve(workingFolder, value)),
    );
    if (env) return env;
  }
  return {};
}

/** The project's own settings, and the local ones, which can also lie at its repository's root. */
export async function projectEnvs(
  folder: string,
): Promise<{ project: Environment; local: Environment }> {
  const flags = ['rev-parse', '--path-format=absolute', '--git-common-dir'];
  const gitFolder = (await outputOf('git', flags, folder)).trim();
  const localIn = (root: string): Environment =>
    envOfFile(join(root, '.claude/settings.local.json'));
  return {
    project: envOfFile(join(folder, '.claude/settings.json')),
    local: { ...(gitFolder && localIn(dirname(gitFolder))), ...localIn(folder) },
  };
}
