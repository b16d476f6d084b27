import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandFor } from './platform.js';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CACHE = join(ROOT, '.cache');

// The first release that runs TypeScript files by itself, which the fixtures rely on.
const OLDEST_NODE = '22.18.0';

/** Standard output belongs to the command that was asked for. */
export function say(message) {
  console.error(`acp-qualify: ${message}`);
}

export function run(command, args, options = {}) {
  const started = commandFor(command, args, process.platform);
  const { status, error } = spawnSync(started.command, started.args, {
    cwd: ROOT,
    stdio: 'inherit',
    shell: started.shell,
    ...options,
  });
  if (error?.code === 'ENOENT') throw new Error(`Install ${command}, then try again.`);
  if (status !== 0) throw new Error(`${command} failed.`);
}

export function hasMicromamba() {
  return spawnSync('micromamba', ['--version']).status === 0;
}

export function createCondaEnvironment(prefix, spec) {
  run(
    'micromamba',
    ['create', '-q', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec],
    { stdio: [0, 2, 2] },
  );
}

export function provideNode() {
  if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) return;
  const prefix = join(CACHE, 'node');
  const bin = process.platform === 'win32' ? prefix : join(prefix, 'bin');
  if (!existsSync(bin)) {
    const problem = `Node.js ${process.versions.node} is too old`;
    if (!hasMicromamba()) throw new Error(`${problem}. Install Node.js ${OLDEST_NODE} or later.`);
    say(`${problem}; taking Node.js 24 from conda-forge into .cache/node.`);
    createCondaEnvironment(prefix, 'nodejs=24');
  }
  process.env.PATH = bin + delimiter + process.env.PATH;
}

function manifest(folder) {
  const path = join(folder, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

export function providePackages(folder) {
  const installed = Object.entries(manifest(folder).devDependencies).every(
    ([name, version]) => manifest(join(folder, 'node_modules', name)).version === version,
  );
  if (installed) return;
  say('Installing dependencies.');
  // The checkout's own "prepare" script leads back here, and none of its dependencies needs one.
  const scripts = folder === ROOT ? ['--ignore-scripts'] : [];
  run('npm', ['ci', '--include=dev', '--include=optional', ...scripts], {
    cwd: folder,
    stdio: [0, 2, 2],
  });
}
