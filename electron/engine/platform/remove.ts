import { chmodSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Removes a file or a folder, if it is there, and never follows a link. Node's own `rmSync` cannot
 * be used: inside Electron on Windows, it descends into a junction and deletes the target's files.
 */
export function remove(path: string): void {
  try {
    if (!lstatSync(path).isDirectory()) return unlinkSync(path);
    // Some tools, such as Go, make their folders read-only.
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) remove(join(path, name));
    rmdirSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}
