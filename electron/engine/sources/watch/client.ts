// The operator's own program, which keeps its terminal, folder and environment.
import { addAbortListener } from 'node:events';
import { execa } from 'execa';
import type { JobControl } from '../../jobs/control.ts';
import {
  Child,
  GRACE_MS,
  describeExit,
  type Environment,
  type Exit,
  type Program,
} from '../../process/child.ts';
import { guardGroup, mayEndDescendants } from '../../process/group.ts';

export interface ClientCommand extends Pick<Program, 'command' | 'args' | 'cwd'> {
  /** Variables that the operator put before the command. */
  env?: Environment;
  /** Where its standard output goes: to one of the console's own streams, or into the job's progress. */
  output: 'stdout' | 'stderr' | 'progress';
}

async function runHeard(
  program: Program,
  onOutput: (text: string) => void,
  signal: AbortSignal,
): Promise<Exit> {
  const child = new Child(program, onOutput);
  child.stdout.setEncoding('utf8').on('data', onOutput);
  child.stdin.end();
  const listening = addAbortListener(signal, () => void child.end(0));
  return child.exit.finally(() => listening[Symbol.dispose]());
}

async function runOnStreams(
  { command, args, env, cwd }: Program,
  output: 'stdout' | 'stderr',
  signal: AbortSignal,
): Promise<Exit> {
  const isApart = mayEndDescendants(
    process.platform,
    [process.stdin, process.stdout, process.stderr].some(({ isTTY }) => isTTY),
  );
  const subprocess = execa(command, args, {
    env,
    cwd,
    extendEnv: false,
    stdio: ['inherit', output === 'stdout' ? 'inherit' : 2, 'inherit'],
    killDescendants: isApart,
    cancelSignal: signal,
    forceKillAfterDelay: GRACE_MS,
    reject: false,
  });
  const dismiss = guardGroup(isApart ? subprocess.pid : undefined);
  const { exitCode = null, signal: ended } = await subprocess;
  dismiss();
  return {
    started: subprocess.pid !== undefined,
    code: exitCode,
    description: describeExit(exitCode, ended),
  };
}

export function runClient(
  { output, ...client }: ClientCommand,
  env: Environment,
  { signal, onProgress }: JobControl,
): Promise<Exit> {
  const program = { ...client, env };
  return output === 'progress'
    ? runHeard(program, (text) => onProgress?.({ output: text }), signal)
    : runOnStreams(program, output, signal);
}
