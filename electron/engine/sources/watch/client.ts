// The operator's own program, which keeps its terminal, folder and environment.
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { ADAPTER_NAME } from '#shared/pin.ts';
import { truncate } from '#shared/text.ts';
import type { Context } from '../../context.ts';
import { randomId } from '../../digest.ts';
import type { JobControl } from '../../jobs/control.ts';
import {
  GRACE_MS,
  describeExit,
  type Environment,
  type Exit,
  type Program,
} from '../../platform/child.ts';
import { startGuard } from '../../platform/guard.ts';
import type { ToClientGuard } from '../../programs/client-guard.ts';
import { pathVariable } from '../../runtime/adapter.ts';

export const MARK_VARIABLE = 'ACP_QUALIFY_WATCH';

export interface ClientCommand extends Pick<Program, 'command' | 'args' | 'cwd'> {
  /** Variables that the operator put before the command. */
  env?: Environment;
  /** Where its standard output goes: to one of the console's own streams, or into the job's progress. */
  output: 'stdout' | 'stderr' | 'progress';
}

/** Its program, or the script that an interpreter is given. The other words can hold secrets. */
export function clientName({ command, args }: ClientCommand): string {
  const script =
    /^(?:node|npx|bunx?|deno|python3?|sh|bash|zsh)$/.test(basename(command)) &&
    /^[^-\s]\S*$/.exec(args[0] ?? '')?.[0];
  return truncate(basename(script || (command.split(/\s/)[0] ?? '')), 60);
}

/** Why the command cannot even start. */
export function startProblem(
  { command, args, cwd }: ClientCommand,
  env: Environment,
): string | null {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return 'Its folder is gone';
  const sought = /[\\/]/.test(command) ? resolve(cwd, command) : command;
  // The relay is not on this PATH yet.
  const isFound =
    command === ADAPTER_NAME || which.sync(sought, { path: env[pathVariable(env)], nothrow: true });
  if (args.includes('&&') || (!isFound && /\s[&|;<>]|;/.test(command)))
    return 'No shell runs the command, so its && or | means nothing: put it in a script, or write sh -c before it';
  if (isFound) return null;
  const name = basename(command.split(/\s/)[0] ?? '');
  if (existsSync(sought)) return `${name} is not executable: put its interpreter before it`;
  return /\s/.test(command)
    ? 'The whole command was given as one word: leave out the quotes around it'
    : `There is no program ${name}`;
}

interface ClientWatch extends JobControl {
  context: Context;
  confinement: ToClientGuard['confinement'];
  onEscape: () => void;
}

/** Resolves once the client, and all that it started, is gone. */
export async function runClient(
  { command, args, cwd, output }: ClientCommand,
  env: Environment,
  watch: ClientWatch,
): Promise<Exit> {
  const guard = await startGuard<ToClientGuard>(watch.context, 'client-guard', watch.onEscape);
  const id = randomId();
  const orders = { mark: `${MARK_VARIABLE}=${id}`, confinement: watch.confinement };
  guard.send(orders);
  const subprocess = execa(command, args, {
    env: { ...env, [MARK_VARIABLE]: id },
    cwd,
    extendEnv: false,
    stdio:
      output === 'progress'
        ? ['ignore', 'pipe', 'pipe']
        : ['inherit', output === 'stdout' ? 'inherit' : 2, 'inherit'],
    // The guard sees no processes there.
    killDescendants: process.platform === 'win32',
    cancelSignal: watch.signal,
    forceKillAfterDelay: GRACE_MS,
    buffer: false,
    reject: false,
  });
  guard.send({ ...orders, pid: subprocess.pid });
  for (const stream of [subprocess.stdout, subprocess.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => watch.onProgress?.({ output: text }));
  // A descendant can hold the pipes open until the guard has ended it.
  await Promise.race([subprocess, once(subprocess.nodeChildProcess, 'exit').catch(() => {})]);
  await guard.close();
  const { exitCode = null, signal } = await subprocess;
  return {
    started: subprocess.pid !== undefined,
    code: exitCode,
    description: describeExit(exitCode, signal),
  };
}
