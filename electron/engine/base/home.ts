// The home folder's path holds the user's name, so a path is stored and shown with "~" for it.
import { sep } from 'node:path';

export function abbreviateHome(path: string, home: string): string {
  return (path + sep).startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

export function expandHome(path: string, home: string): string {
  return path.replace(/(?<=^|=)~(?=[\\/]|$)/, () => home);
}
