import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shellEnv } from 'shell-env';
import { unique } from '#shared/base/collections.ts';
import type { Environment } from './system.ts';

/** A start-up file can wait for input that never comes. */
const TIMEOUT_MS = 8_000;

/**
 * This process's environment as a terminal would have it. A program started from Finder or a desktop
 * menu lacks what the shell's start-up files set: nvm, Homebrew, a proxy, CLAUDE_CONFIG_DIR.
 */
export async function loginShellEnvironment(): Promise<Environment> {
  const { env } = process;
  if (!env.SHELL) return env;
  const shell: Environment = await Promise.race([
    shellEnv(env.SHELL).catch(() => ({})),
    sleep(TIMEOUT_MS, {}, { ref: false }),
  ]);
  // A launch from a terminal already has the PATH that the operator means; a bare one has not.
  const paths = env.TERM ? [env.PATH, shell.PATH] : [shell.PATH, env.PATH];
  const PATH = unique(paths.flatMap((path) => path?.split(delimiter) ?? [])).join(delimiter);
  return { ...shell, ...env, PATH };
}
