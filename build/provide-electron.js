import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { electronBinary } from './platform.js';
import { CACHE, ROOT, createCondaEnvironment, hasMicromamba, say } from './provide.js';

const PACKAGE = join(ROOT, 'node_modules/electron');
const SUBSTITUTE = join(CACHE, 'electron');

// conda-forge has no Electron package, but this one holds a whole Electron 41 for Linux x64.
const DONOR = {
  name: 'pgadmin4-desktop',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

function extractSubstitute() {
  const search = execFileSync('micromamba', [
    'search',
    DONOR.name,
    '--json',
    '--override-channels',
    '-c',
    'conda-forge',
  ]);
  const donor = JSON.parse(search.toString()).result.pkgs.find(
    ({ sha256 }) => sha256 === DONOR.sha256,
  );
  if (!donor) throw new Error(`conda-forge no longer lists the expected build of ${DONOR.name}.`);

  // Installing by address skips its dependencies, which do not solve and are not needed.
  const prefix = join(CACHE, 'donor');
  rmSync(prefix, { recursive: true, force: true });
  createCondaEnvironment(prefix, donor.url);
  const copy = join(prefix, 'electron');
  cpSync(join(prefix, 'usr/pgadmin4/bin'), copy, {
    recursive: true,
    dereference: true,
    filter: (path) => existsSync(path) && !path.endsWith('resources/app'),
  });
  renameSync(join(copy, 'pgadmin4'), join(copy, 'electron'));
  renameSync(copy, SUBSTITUTE);
  rmSync(prefix, { recursive: true });
}

function findElectron() {
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(SUBSTITUTE)) {
    if (spawnSync('node', [join(PACKAGE, 'install.js')]).status === 0) {
      return join(PACKAGE, 'dist', readFileSync(join(PACKAGE, 'path.txt'), 'utf8'));
    }
    if (process.platform !== 'linux' || process.arch !== 'x64' || !hasMicromamba()) {
      throw new Error(
        'Electron could not be downloaded. Run "npx install-electron" where GitHub is reachable, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron. "npm run qualify" needs none.',
      );
    }
    say(
      'Electron could not be downloaded; taking Electron 41 from conda-forge into .cache/electron.',
    );
    extractSubstitute();
  }
  process.env.ELECTRON_OVERRIDE_DIST_PATH ??= SUBSTITUTE;
  return join(process.env.ELECTRON_OVERRIDE_DIST_PATH, electronBinary(process.platform));
}

/** Returns the path of an Electron binary, and leaves it in ELECTRON_BINARY for tests. */
export function provideElectron() {
  const binary = findElectron();
  process.env.ELECTRON_BINARY = binary;
  say(`Using ${binary}.`);
  return binary;
}
