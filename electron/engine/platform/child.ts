import { addAbortListener } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { LIMITS } from '#shared/base/limits.ts';
import { guardGroup, holdsOnlyZombies } from './group.ts';
import type { Environment } from './system.ts';

export interface Program {
  command: string;
  args: string[];
  /** The whole environment: nothing is inherited. */
  env: Environment;
  cwd: string;
}

export interface Exit {
  started: boolean;
  code: number | null;
  description: string;
}

/** How long a program that was asked to end may take before it is killed. */
export const GRACE_MS = 2_000;
const POLL_MS = 10;

export function describeExit(code: number | null, signal: string | undefined): string {
  return signal ? `It was stopped by ${signal}` : `Its exit code was ${code}`;
}

/** A program and all that it starts. Killing the adapter alone would leave its runtime sending. */
export class Child {
  readonly pid: number | undefined;
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Resolves once the whole group is gone. */
  readonly exit: Promise<Exit>;
  /** Unscrubbed, and somewhat longer than what is kept. */
  stderr = '';
  timedOut = false;

  readonly #signal: (signal: 'SIGTERM' | 'SIGKILL' | 0) => boolean;
  /** Until this time the group may end by itself. */
  #deadline: number | null = null;
  #isGone = false;

  constructor({ command, args, env, cwd }: Program, onStderr?: (text: string) => void) {
    const subprocess = execa(command, args, {
      env,
      cwd,
      extendEnv: false,
      killDescendants: true,
      cleanup: false,
      buffer: false,
      reject: false,
    });
    const { stdin, stdout, stderr, pid, nodeChildProcess } = subprocess;
    this.stdin = stdin.on('error', () => {});
    this.pid = pid;
    this.stdout = stdout;
    this.#signal = (signal) => !this.#isGone && subprocess.kill(signal);
    stderr.setEncoding('utf8').on('data', (text: string) => {
      onStderr?.(text);
      this.stderr = (this.stderr + text).slice(-LIMITS.stderrCharacters - 1);
    });

    const dismissWatchdog = guardGroup(pid);
    const leaderGone = new Promise((resolve) => nodeChildProcess.once('exit', resolve));
    this.exit = Promise.race([leaderGone, subprocess]).then(async () => {
      // Claude Code gets the time to close the operator's files properly.
      this.#signal('SIGTERM');
      while (Date.now() < (this.#deadline ?? 0) && this.#signal(0) && !holdsOnlyZombies(pid)) {
        await sleep(POLL_MS);
      }
      this.#signal('SIGKILL');
      this.#isGone = true;
      dismissWatchdog();
      // A descendant that left the group could hold the pipes open for ever.
      const cutOff = setTimeout(() => [stdout, stderr].map((pipe) => pipe.destroy()), GRACE_MS);
      const { exitCode = null, signal, originalMessage = 'It did not start' } = await subprocess;
      clearTimeout(cutOff);
      const started = pid !== undefined;
      return {
        started,
        code: exitCode,
        description: started ? describeExit(exitCode, signal) : originalMessage,
      };
    });
  }

  /** Kills the program when time runs out or work is cancelled. Returns the way to lift that. */
  limit(timeoutMs: number, signal?: AbortSignal): () => void {
    const kill = (): void => void this.end(0);
    const timer = setTimeout(() => {
      this.timedOut = true;
      kill();
    }, timeoutMs);
    const listening = signal && addAbortListener(signal, kill);
    return () => {
      clearTimeout(timer);
      listening?.[Symbol.dispose]();
    };
  }

  /** Closes the program's input, and kills whatever is left of it after the grace period. */
  async end(graceMs: number): Promise<Exit> {
    this.#deadline = Math.min(this.#deadline ?? Infinity, Date.now() + graceMs);
    if (graceMs === 0) this.#signal('SIGKILL');
    this.stdin.end();
    const timer = setTimeout(() => this.#signal('SIGKILL'), graceMs);
    const exit = await this.exit;
    clearTimeout(timer);
    return exit;
  }
}
