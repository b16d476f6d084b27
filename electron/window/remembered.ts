// Small things that the window keeps from one launch to the next.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';

type Name = 'window-size' | 'adapter' | 'may-read-session-files';

const fileFor = (name: Name): string => join(app.getPath('userData'), `${name}.json`);

export function recall(name: Name): unknown {
  try {
    return JSON.parse(readFileSync(fileFor(name), 'utf8'));
  } catch {
    return null;
  }
}

export function remember(name: Name, value: unknown): void {
  try {
    writeFileSync(fileFor(name), JSON.stringify(value));
  } catch {
    // A full disk must not keep the window from working, or from closing.
  }
}
