import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { isScript } from '#shared/base/commands.ts';
import { Stop } from '#shared/messages/fault.ts';
import { ADAPTER_NAME } from '#shared/base/pin.ts';
import type { Runtime } from '#shared/base/runtime.ts';
import { MINUTE } from '#shared/base/time.ts';
import type { Context } from '../context/context.ts';
import { capture } from '../platform/capture.ts';
import type { Program } from '../platform/child.ts';
import type { Environment } from '../platform/system.ts';
import { scriptOfShim } from './npm-install.ts';

export interface Adapter {
  path: string;
  source: NonNullable<Runtime['adapter_source']>;
  /** The Node.js with which a watched client would have run it. */
  node?: string;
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
    const named = isShim(chosen) ? (lookUp(basename(chosen), folders) ?? chosen) : chosen;
    const path = existsSync(named) ? resolve(named) : lookUp(named, folders);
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

export function adapterProgram({ path, node }: Adapter, env: Environment, cwd: string): Program {
  // An adapter that was installed under nvm has its Node.js beside it.
  const variable = pathVariable(env);
  const withNode = {
    ...env,
    [variable]: [node ? dirname(node) : [], env[variable] ?? [], dirname(path)]
      .flat()
      .join(delimiter),
  };
  // Windows ends only direct children with the console, so no cmd.exe may stand in between.
  const script = isScript(path) ? path : scriptOfShim(path);
  const launch = script ? { command: 'node', args: [script] } : { command: path, args: [] };
  return { ...launch, env: withNode, cwd };
}

export function withArguments(program: Program, ...args: string[]): Program {
  return { ...program, args: [...program.args, ...args] };
}

function isShim(path: string | null): boolean {
  return path !== null && basename(dirname(path)) === 'shims';
}

/**
 * The shims of mise and asdf find Node.js through the real home and the working folder. An isolated
 * adapter has neither, so it gets the programs that they stand for.
 */
export async function pastShims(context: Context): Promise<Context> {
  const { env } = context;
  const variable = pathVariable(env);
  if (!isShim(lookUp('node', env[variable]?.split(delimiter) ?? []))) return context;
  const asking = { command: 'node', args: ['-p', 'process.execPath'], env, cwd: process.cwd() };
  const { code, stdout } = await capture(asking, { timeoutMs: MINUTE });
  if (code !== 0) return context;
  return {
    ...context,
    env: { ...env, [variable]: [dirname(stdout.trim()), env[variable]].join(delimiter) },
  };
}

/** The Node.js for the console's own small programs. */
export function nodeOf({ env }: Context): string {
  const node = process.versions.electron
    ? lookUp('node', env[pathVariable(env)]?.split(delimiter) ?? [])
    : process.execPath;
  if (!node) throw new Stop('node_unsupported', 'Found: none');
  return node;
}
