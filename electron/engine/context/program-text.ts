import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from './context.ts';

/** They are handed on as text, since a packaged console keeps its files in an archive that Node.js cannot read. */
export function programText(
  { packageRoot }: Pick<Context, 'packageRoot'>,
  name: 'relay' | 'hook' | 'guard',
): string {
  return readFileSync(join(packageRoot, `dist/programs/${name}.cjs`), 'utf8');
}
