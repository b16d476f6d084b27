import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { orUndefined } from './primitives.ts';

/** Whether a path is the folder or lies in it, by their names alone. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** With every link resolved, also where the path's end does not exist yet. */
export function realPathOf(path: string): string {
  const real = orUndefined(() => realpathSync.native(path));
  if (real !== undefined) return real;
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
