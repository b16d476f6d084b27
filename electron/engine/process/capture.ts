import { LIMITS } from '#shared/limits.ts';
import { Child, GRACE_MS, type Exit, type Program } from './child.ts';

export interface Output extends Exit {
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

interface Options {
  timeoutMs: number;
  signal?: AbortSignal;
  /** For a program that keeps running: what to send it, and how to tell that it has answered. */
  dialogue?: { input: string; isAnswered: (stdout: string) => boolean };
}

/** Runs a short command to its end. Failure is a result here, not an exception. */
export async function capture(
  program: Program,
  { timeoutMs, signal, dialogue }: Options,
): Promise<Output> {
  const child = new Child(program);
  const kill = (): void => void child.end(0);
  const timeout = AbortSignal.timeout(timeoutMs);
  const giveUp = AbortSignal.any(signal ? [signal, timeout] : [timeout]);
  giveUp.addEventListener('abort', kill);
  if (giveUp.aborted) kill();

  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length > LIMITS.lineBytes) return kill();
    stdout += text;
    if (dialogue?.isAnswered(stdout)) void child.end(GRACE_MS);
  });
  if (dialogue) child.stdin.write(dialogue.input);
  else child.stdin.end();

  const exit = await child.exit;
  giveUp.removeEventListener('abort', kill);
  return { ...exit, stdout, stderr: child.stderr, timedOut: timeout.aborted };
}
