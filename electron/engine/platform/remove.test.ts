import { chmodSync, existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remove } from './remove.ts';

test('a link goes and its target stays, whether the link is inside the folder or is the folder', () => {
  const root = mkdtempSync(join(tmpdir(), 'remove-'));
  onTestFinished(() => remove(root));
  const [real, scratch, link] = ['real', 'scratch', 'link'].map((name) => join(root, name));
  mkdirSync(real);
  writeFileSync(join(real, 'thesis.txt'), 'Years of work');
  mkdirSync(join(scratch, 'read-only'), { recursive: true });
  symlinkSync(real, join(scratch, 'read-only', 'Documents'), 'junction');
  chmodSync(join(scratch, 'read-only'), 0o500);
  symlinkSync(real, link, 'junction');

  for (const path of [scratch, link, join(root, 'absent')]) remove(path);

  expect([scratch, link, join(real, 'thesis.txt')].map(existsSync)).toEqual([false, false, true]);
});
