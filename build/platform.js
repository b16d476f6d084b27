import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Within an unpacked Electron. */
export function electronBinary(platform) {
  const names = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' };
  return names[platform] ?? 'electron';
}

const RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const SET_USER_ID = 0o4000;

/** Ubuntu 24.04 denies Chromium a user namespace, and npm cannot install its helper as root's. */
export function sandboxProblem(electron, restriction = RESTRICTION) {
  const helper = join(dirname(electron), 'chrome-sandbox');
  const [flag, stats] = [restriction, helper].map((path) =>
    statSync(path, { throwIfNoEntry: false }),
  );
  if (!flag || readFileSync(restriction, 'utf8').trim() !== '1') return null;
  if (stats?.uid === 0 && stats.mode & SET_USER_ID) return null;
  const path = `'${helper.replaceAll("'", String.raw`'\''`)}'`;
  return `This system only lets Chromium's sandbox start through a helper that root owns. Run this once:\n  sudo chown root ${path} && sudo chmod 4755 ${path}`;
}

/** Windows gives Ctrl-C to every program of the console, and would turn a signal into a kill. */
export function passSignalsOn(child, platform, from = process) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    from.on(signal, () => platform !== 'win32' && child.kill(signal));
}

/** npm and the tools in node_modules/.bin are .cmd files on Windows, which need its shell. */
export function commandFor(command, args, platform) {
  if (platform !== 'win32') return { command, args, shell: false };
  return { command: [command, ...args.map((arg) => `"${arg}"`)].join(' '), args: [], shell: true };
}
