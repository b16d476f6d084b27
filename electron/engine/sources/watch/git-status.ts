import { capture } from '../../platform/capture.ts';
import type { Environment } from '../../platform/system.ts';

const TIMEOUT_MS = 2_000;

/** As Claude Code would see it. Empty outside a repository. */
export async function gitStatusOf(cwd: string, env: Environment): Promise<string> {
  const args = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch'];
  return (await capture({ command: 'git', args, env, cwd }, { timeoutMs: TIMEOUT_MS })).stdout;
}
