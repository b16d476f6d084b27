import { delimiter } from 'node:path';
import { unique } from '#shared/text.ts';
import { capture } from './capture.ts';
import type { Environment } from './child.ts';

const TIMEOUT_MS = 8_000;
const MARK = '_ACP_QUALIFY_ENV_';

/**
 * The environment that a terminal would have. A program started from Finder or a desktop menu
 * lacks what the shell's start-up files set: nvm, Homebrew, a proxy, CLAUDE_CONFIG_DIR.
 */
export async function withLoginShell(
  env: Environment,
  home: string,
  platform: NodeJS.Platform = process.platform,
): Promise<Environment> {
  if (!env.SHELL || platform === 'win32') return env;
  const script = `printf ${MARK}; /usr/bin/env -0; printf ${MARK}`;
  const { stdout } = await capture(
    { command: env.SHELL, args: ['-ilc', script], env, cwd: home },
    { timeoutMs: TIMEOUT_MS },
  );
  const [, listing = ''] = stdout.split(MARK);
  const shell: Environment = Object.fromEntries(
    [...listing.matchAll(/([^\0=]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]),
  );
  // A launch from a terminal already has the PATH that the operator means; a bare one has not.
  const paths = env.TERM ? [env.PATH, shell.PATH] : [shell.PATH, env.PATH];
  const PATH = unique(paths.flatMap((path) => path?.split(delimiter) ?? [])).join(delimiter);
  return { ...shell, ...env, PATH };
}
