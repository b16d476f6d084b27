import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { electronBinary, sandboxProblem } from './platform.js';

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
