// Every npm script starts here, so that a fresh clone needs no other step.
// Plain JavaScript with no dependencies: it runs before any are installed, on any Node.js.
import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { passSignalsOn, sandboxProblem } from './platform.js';
import { provideElectron } from './provide-electron.js';
import { ROOT, providePackages, provideNode, run, say } from './provide.js';

const CLI = join(ROOT, 'dist/cli/acp-qualify.cjs');
const DEBIAN_7ZIP = '/usr/bin/7zz';
const extra = process.argv.slice(3);
const isHeadless =
  process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

function modifiedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return 0;
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => modifiedAt(join(path, name))));
}

function build() {
  const sources = [
    'electron',
    'renderer',
    'shared',
    'fixtures/recordings',
    'package.json',
    'vite.config.ts',
  ];
  if (sources.every((source) => modifiedAt(join(ROOT, source)) < modifiedAt(CLI))) return;
  say('Building.');
  run('vite', ['build']);
  chmodSync(CLI, 0o755);
}

/** Gives the terminal to a program, which may need time to clean up after a signal. */
function handOver(command, args, cwd = ROOT) {
  const child = spawn(command, args, { cwd, stdio: 'inherit' });
  passSignalsOn(child, process.platform);
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

function runWithDisplay(command, args) {
  if (isHeadless) run('xvfb-run', ['-a', '-s', '-screen 0 1600x1200x24', command, ...args]);
  else run(command, args);
}

function packageApp(args) {
  const { ELECTRON_OVERRIDE_DIST_PATH: substitute } = process.env;
  const dist = substitute ? [`-c.electronDist=${substitute}`] : [];
  // Otherwise electron-builder downloads a 7-Zip of its own.
  if (existsSync(DEBIAN_7ZIP)) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= DEBIAN_7ZIP;
  run('electron-builder', [
    '--config',
    'build/electron-builder.yml',
    '--publish',
    'never',
    ...dist,
    ...args,
  ]);
}

const TASKS = {
  build,
  format: () => run('prettier', ['--write', '--log-level', 'warn', '.']),
  qualify() {
    build();
    handOver('node', [CLI, ...extra], process.env.INIT_CWD);
  },
  start() {
    if (isHeadless) throw new Error('There is no display. "npm run qualify -- --help" needs none.');
    build();
    // Chromium refuses to start its sandbox as root.
    const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const electron = provideElectron();
    const problem = flags.length === 0 && sandboxProblem(electron);
    if (problem) throw new Error(problem);
    handOver(electron, [ROOT, ...flags, ...extra]);
  },
  test() {
    run('prettier', ['--check', '.']);
    run('oxlint', ['--type-aware', '--deny-warnings']);
    run('depcruise', ['shared', 'electron', 'renderer']);
    run('knip', ['--no-progress']);
    run('tsc', []);
    build();
    run('vitest', ['run', '--project=!slow', ...extra]);
  },
  'test:slow'() {
    providePackages(join(ROOT, 'fixtures/real-agents'));
    build();
    run('vitest', ['run', '--project', 'slow', ...extra]);
  },
  'test:desktop'() {
    build();
    provideElectron();
    packageApp(['--linux', 'tar.gz', '-c.compression=store']);
    runWithDisplay('playwright', ['test', ...extra]);
  },
  bench() {
    providePackages(join(ROOT, 'fixtures/real-agents'));
    build();
    provideElectron();
    runWithDisplay('node', ['build/bench/main.ts', ...extra]);
  },
  package() {
    build();
    provideElectron();
    packageApp(extra);
  },
};

try {
  provideNode();
  providePackages(ROOT);
  TASKS[process.argv[2]]();
} catch (error) {
  say(error.message);
  process.exit(1);
}
