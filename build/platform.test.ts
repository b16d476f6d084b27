import { EventEmitter } from 'node:events';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { commandFor, electronBinary, passSignalsOn, sandboxProblem } from './platform.js';

test('each system has Electron’s binary in its own place', () => {
  expect(['darwin', 'win32', 'linux'].map(electronBinary)).toEqual([
    'Electron.app/Contents/MacOS/Electron',
    'electron.exe',
    'electron',
  ]);
});

test('the sandbox helper’s fix is printed only where namespaces are denied', ({ operator }) => {
  const helper = operator.write('electron/chrome-sandbox', '');
  const problemWith = (flag) => sandboxProblem(helper, operator.write('flag', flag));
  expect(problemWith('1\n')).toContain(`sudo chmod 4755 '${helper}'`);
  expect(problemWith('0\n')).toBeNull();
  expect(sandboxProblem(helper, `${helper}.absent`)).toBeNull();
});

test.for([
  ['darwin', ['SIGINT']],
  ['win32', []],
])('on %s Ctrl-C is outlived, and the child is sent %j', ([platform, expected]) => {
  const [sent, parent] = [[], new EventEmitter()];
  passSignalsOn({ kill: (signal) => sent.push(signal) }, platform, parent);
  expect([parent.emit('SIGINT'), sent]).toEqual([true, expected]);
});

test('an argument with a space stays one argument', () => {
  expect(['darwin', 'win32'].map((one) => commandFor('vitest', ['-t', 'a b'], one))).toEqual([
    { command: 'vitest', args: ['-t', 'a b'], shell: false },
    { command: 'vitest "-t" "a b"', args: [], shell: true },
  ]);
});
