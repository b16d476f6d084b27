import { LIMITS } from '#shared/base/limits.ts';
import { Child, type Exit, type Program } from './child.ts';

export interface Output extends Exit {
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** Runs a short command to its end. Failure is a result here, not an exception. */
export async function capture(
  program: Program,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<Output> {
  const child = new Child(program);
  const liftLimit = child.limit(timeoutMs, signal);
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length > LIMITS.lineBytes) void child.end(0);
    else stdout += text;
  });
  child.stdin.end();

  const exit = await child.exit;
  liftLimit();
  return { ...exit, stdout, stderr: child.stderr, timedOut: child.timedOut };
}
