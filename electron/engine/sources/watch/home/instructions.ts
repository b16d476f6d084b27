// The user's CLAUDE.md and rules, which have to be in a rehearsal's prompt once, as they are live.
import { existsSync, statSync } from 'node:fs';
import { readFile, readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { expandHome } from '../../../base/home.ts';
import { isInside, realPathOf } from '../../../platform/paths.ts';
import { orUndefined } from '../../../platform/primitives.ts';
import { configFolder } from '../../../runtime/environment.ts';
import type { Stage } from '../../../launch/stage.ts';
import { copyIfPresent } from './copy.ts';

const IMPORT = /(?<=^|\s)@((?:\\ |\S)+)/g;
/** Claude Code follows imports this far. */
const DEEPEST_IMPORT = 5;

/** Brings the files that `source` imports with "@path" to where its copy will look for them. */
async function copyImports(source: string, copy: string, stage: Stage, depth = 1): Promise<void> {
  const text = await readFile(source, 'utf8').catch(() => '');
  for (const [, written = ''] of text.matchAll(IMPORT)) {
    const path = written.replaceAll('\\ ', ' ');
    const from = resolve(dirname(realPathOf(source)), expandHome(path, stage.context.home));
    const to = resolve(dirname(copy), expandHome(path, stage.scratch.home));
    const isFile = orUndefined(() => statSync(from).isFile());
    if (!isFile || !isInside(to, stage.scratch.home) || existsSync(to)) continue;
    await copyIfPresent(from, to);
    if (depth < DEEPEST_IMPORT) await copyImports(from, to, stage, depth + 1);
  }
}

/** `real` is the user's Claude Code folder, and `copy` the rehearsal's. */
export async function copyAllImports(real: string, copy: string, stage: Stage): Promise<void> {
  const rules = await readdir(join(copy, 'rules'), { recursive: true }).catch(() => []);
  const names = ['CLAUDE.md', ...rules.map((name) => join('rules', name))];
  for (const name of names) await copyImports(join(real, name), join(copy, name), stage);
}

/**
 * With HOME moved, Claude Code takes the real ~/.claude for that of a project above the working
 * folder, and would load these beside their copies. Gives patterns for its `claudeMdExcludes`.
 */
export function realInstructions({ context }: Stage): string[] {
  const folder = configFolder(context);
  const inRealHome = join(realPathOf(dirname(folder)), '.claude');
  const isUsed = ['CLAUDE.md', 'rules'].some((name) => existsSync(join(folder, name)));
  if (!isUsed || realPathOf(inRealHome) !== realPathOf(folder)) return [];
  // Claude Code turns backslashes into slashes, so a special character cannot be escaped.
  const pattern = inRealHome.replace(/[[\]{}()!+@|*\\]/g, '?');
  return [`${pattern}/CLAUDE.md`, `${pattern}/rules/**`];
}
