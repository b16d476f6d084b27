import type { Run } from './primitives.ts';
import type { System } from './system.ts';

const SETTINGS_VALUE = /^ +Settings +REG_(?:EXPAND_)?SZ +([^]*\})/im;

async function managedPreferences(run: Run): Promise<string[]> {
  const listings = await Promise.all(
    ['HKLM', 'HKCU'].map((hive) =>
      run('reg', ['query', String.raw`${hive}\SOFTWARE\Policies\ClaudeCode`, '/v', 'Settings']),
    ),
  );
  return listings.map((listing) => SETTINGS_VALUE.exec(listing)?.[1] ?? '').filter(Boolean);
}

export function windows(run: Run): System {
  return {
    name: 'Windows',
    // Its tools list processes too slowly, and without their variables.
    processes: null,
    pollMs: 100,
    killTree: (pid) => run('taskkill', ['/PID', String(pid), '/T', '/F']),
    managedFolder: String.raw`C:\Program Files\ClaudeCode`,
    managedPreferences: () => managedPreferences(run),
  };
}
