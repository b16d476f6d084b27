// The operator's own program, which keeps its terminal, folder and environment.
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { ADAPTER_NAME } from '#shared/base/pin.ts';
import { truncate } from '#shared/base/text.ts';
import type { Guard } from '../../guard/guard.ts';
import { abbreviateHome } from '../../base/home.ts';
import type { JobControl } from '../../context/control.ts';
import { GRACE_MS, describeExit, type Exit, type Program } from '../../platform/child.ts';
import type { Environment } from '../../platform/system.ts';
import { pathVariable } from '../../runtime/adapter.ts';

export interface ClientCommand extends Pick<Program, 'command' | 'args' | 'cwd'> {
  /** Variables that the operator put before the command. */
  env?: Environment;
  /** Where its standard output goes: to one of the console's own streams, or into the job's progress. */
  output: 'stdout' | 'stderr' | 'progress';
}

/** A command that is no file can be a whole line. The home folder's path can hold spaces too, and a name. */
function programName({ command, cwd }: ClientCommand, home: string): string {
  if (existsSync(resolve(cwd, command))) return basename(abbreviateHome(command, home));
  return basename(abbreviateHome(command, home).split(/\s/)[0] ?? '');
}

/** Its program, or the script that an interpreter is given. The other words can hold secrets. */
export function clientName(client: ClientCommand, home: string): string {
  const { command, args } = client;
  const script =
    /^(?:node|npx|bunx?|deno|python3?|sh|bash|zsh)$/.test(basename(command)) &&
    /^[^-\s]\S*$/.exec(args[0] ?? '')?.[0];
  return truncate(script ? basename(script) : programName(client, home), 60);
}

/** Why the command cannot even start. */
export function startProblem(client: ClientCommand, env: Environment, home: string): string | null {
  const { command, args, cwd } = client;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    return 'The working folder no longer exists';
  const sought = /[\\/]/.test(command) ? resolve(cwd, command) : command;
  // The relay is not on this PATH yet.
  const isFound =
    command === ADAPTER_NAME || which.sync(sought, { path: env[pathVariable(env)], nothrow: true });
  if (args.includes('&&') || (!isFound && /\s[&|;<>]|;/.test(command)))
    return 'The command does not run in a shell, so && and | have no effect: put it in a script, or run it with sh -c';
  if (isFound) return null;
  const name = programName(client, home);
  if (existsSync(sought)) return `${name} is not executable: put its interpreter before it`;
  return /\s/.test(abbreviateHome(command, home))
    ? 'The whole command was given as one argument: remove the quotes around it'
    : `The program ${name} was not found`;
}

/** Resolves once the client is gone. The guard ends whatever it leaves running. */
export async function runClient(
  { command, args, cwd, output }: ClientCommand,
  env: Environment,
  guard: Guard,
  { signal, onProgress }: JobControl,
): Promise<Exit> {
  const subprocess = execa(command, args, {
    env: guard.marked(env),
    cwd,
    extendEnv: false,
    stdio:
      output === 'progress'
        ? ['ignore', 'pipe', 'pipe']
        : ['inherit', output === 'stdout' ? 'inherit' : 2, 'inherit'],
    cancelSignal: signal,
    forceKillAfterDelay: GRACE_MS,
    buffer: false,
    reject: false,
  });
  const { pid, stdout, stderr, nodeChildProcess } = subprocess;
  guard.followClient(pid);
  for (const stream of [stdout, stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => onProgress?.({ output: text }));
  // A descendant can hold the pipes open until the guard has ended it.
  await Promise.race([subprocess, once(nodeChildProcess, 'exit').catch(() => {})]);
  guard.followClient(undefined);
  const { exitCode, signalCode } = nodeChildProcess;
  const code = pid === undefined ? null : exitCode;
  return {
    started: pid !== undefined,
    code,
    description: describeExit(code, signalCode ?? undefined),
  };
}
