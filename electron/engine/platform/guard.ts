// Starts one of the console's guards: a small program that acts when the console cannot.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Stop } from '#shared/fault.ts';
import type { Context } from '../context.ts';
import { nodeOf } from '../runtime/adapter.ts';
import { basicEnvironment } from '../runtime/environment.ts';

export interface Guard<Message> {
  send: (message: Message) => void;
  /** Its input ends, as it would if the console died. Resolves once it has done its last work. */
  close: () => Promise<void>;
}

export function programText(
  { packageRoot }: Pick<Context, 'packageRoot'>,
  name: 'relay' | 'hook' | 'spend-guard' | 'client-guard',
): string {
  return readFileSync(join(packageRoot, `dist/programs/${name}.cjs`), 'utf8');
}

/** Resolves once the guard says "ready". Its other lines go to `onReport`. */
export function startGuard<Message>(
  context: Context,
  name: 'spend-guard' | 'client-guard',
  onReport: (line: string) => void,
): Promise<Guard<Message>> {
  // As text, since a packaged console keeps its files in an archive that Node.js cannot read. In a
  // group of its own, which goes on when the console's is suspended or killed.
  const child = spawn(
    nodeOf(context),
    ['--input-type=commonjs', '--eval', programText(context, name)],
    {
      env: basicEnvironment(context.env),
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    },
  );
  const gone = new Promise<void>((resolve) =>
    child.on('error', () => resolve()).on('close', () => resolve()),
  );
  child.stdin.on('error', () => {});
  const guard: Guard<Message> = {
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    close: () => (child.stdin.end(), gone),
  };
  return new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) =>
      line === 'ready' ? resolve(guard) : onReport(line),
    );
    void gone.then(() => reject(new Stop('internal_error', `The ${name} did not start`)));
  });
}
