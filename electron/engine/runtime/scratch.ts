import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '../context/context.ts';
import type { Environment } from '../platform/system.ts';
import { guardFolder } from '../platform/group.ts';
import { storing } from '../store/database.ts';
import type { Resources } from '../store/resources.ts';

export interface Scratch {
  root: string;
  /** One for all cases: newer runtimes write its path into the prompt. */
  cwd: string;
  /** A rehearsal's home folder. */
  home: string;
  /** Keeps a program's temporary files inside the scratch folder. */
  env: Environment;
}

export function makeScratch({ env }: Context, resources: Resources): Scratch {
  return storing(() => {
    const temporary = realpathSync.native(env.TMPDIR || tmpdir());
    resources.track(temporary);
    const root = join(temporary, resources.label);
    const cwd = join(root, 'work');
    mkdirSync(root, { mode: 0o700 });
    resources.defer(guardFolder(root));
    mkdirSync(cwd);
    return { root, cwd, home: join(root, 'home'), env: { TMPDIR: root, TEMP: root, TMP: root } };
  });
}

/** Without this, the operator's settings choose the model and permission mode, whatever is asked. */
export function shieldFromSettings(cwd: string): void {
  const settings = { model: '', permissions: { defaultMode: 'default' } };
  storing(() => {
    mkdirSync(join(cwd, '.claude'));
    writeFileSync(join(cwd, '.claude', 'settings.local.json'), JSON.stringify(settings));
  });
}
