// The guard is a small program that bundles no library, so these use Node.js alone.
import { execFile } from 'node:child_process';

export type Run = (command: string, args: string[], cwd?: string) => Promise<string>;

const TIMEOUT_MS = 10_000;

/** What one of the system's own tools prints. Its exit code adds nothing to that. */
export const outputOf: Run = (command, args, cwd) =>
  new Promise((resolve) => {
    const options = { cwd, maxBuffer: Infinity, timeout: TIMEOUT_MS, windowsHide: true };
    execFile(command, args, options, (_, stdout) => resolve(stdout));
  });

/** For a file or a process that can be gone, or not in the form that is expected. */
export function orUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  orUndefined(() => process.kill(pid, signal));
}

export function variablesIn(assignments: string[]): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const assignment of assignments) {
    const sign = assignment.indexOf('=');
    if (sign > 0) variables[assignment.slice(0, sign)] ??= assignment.slice(sign + 1);
  }
  return variables;
}
