import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { isScript } from '#shared/commands.ts';
import { ADAPTER_NAME } from '#shared/pin.ts';
import type { Runtime } from '#shared/run/record.ts';
import type { Context } from '../context.ts';
import type { Environment, Program } from '../process/child.ts';

export interface Adapter {
  path: string;
  source: NonNullable<Runtime['adapter_source']>;
}

/** Windows spells it "Path". */
export function pathVariable(env: Environment): string {
  return Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
}

/** The folders that npm puts first on PATH for this package's scripts. */
function checkoutBins(folder: string): string[] {
  const parent = dirname(folder);
  return [join(folder, 'node_modules', '.bin'), ...(parent === folder ? [] : checkoutBins(parent))];
}

function lookUp(name: string, folders: string[]): string | null {
  if (folders.length === 0) return null;
  const found = which.sync(name, { path: folders.join(delimiter), nothrow: true });
  return found && resolve(found);
}

export function findAdapter({ env, packageRoot }: Context, chosen?: string): Adapter | null {
  const folders = env[pathVariable(env)]?.split(delimiter).filter(Boolean) ?? [];
  if (chosen) {
    const path = existsSync(chosen) ? resolve(chosen) : lookUp(chosen, folders);
    return path ? { path, source: 'chosen' } : null;
  }
  const bins = checkoutBins(resolve(packageRoot));
  const own = lookUp(
    ADAPTER_NAME,
    folders.filter((folder) => !bins.includes(resolve(folder))),
  );
  if (own) return { path: own, source: 'path' };
  const checkouts = lookUp(ADAPTER_NAME, bins);
  return checkouts ? { path: checkouts, source: 'checkout' } : null;
}

export function adapterProgram({ path }: Adapter, env: Environment, cwd: string): Program {
  // An adapter that was installed under nvm has its Node.js beside it.
  const variable = pathVariable(env);
  const withNode = {
    ...env,
    [variable]: [env[variable] ?? [], dirname(path)].flat().join(delimiter),
  };
  const launch = isScript(path) ? { command: 'node', args: [path] } : { command: path, args: [] };
  return { ...launch, env: withNode, cwd };
}

export function withArguments(program: Program, ...args: string[]): Program {
  return { ...program, args: [...program.args, ...args] };
}
