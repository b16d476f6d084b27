// The app from its tar.gz, fuses and all, outside the checkout.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { execa } from 'execa';
import { ADAPTER, CLI, REBUILDER, ROOT } from '#fixtures/operator.ts';
import packageJson from '../package.json' with { type: 'json' };
import { test } from './desktop.ts';
import { whileRunning } from './launch.ts';
import { Steps } from './steps.ts';

const BUILT = join(ROOT, 'release/linux-unpacked');
const ARCHIVE = join(ROOT, `release/acp-qualify-${packageJson.version}.tar.gz`);
const BINARY = 'acp-qualify-desktop';

/** With the inspector fused off, nothing can answer the dialog from inside: keys do. */
async function saveThroughDialog(steps, path) {
  await steps.click('Export…');
  await steps.click('Save…');
  const find = ['search', '--sync', '--onlyvisible', '--name', 'Save'];
  const { stdout: dialog } = await execa('xdotool', find);
  // The dialog shows before it takes keys.
  await expect(async () => {
    await execa('xdotool', ['windowfocus', '--sync', dialog, 'key', 'ctrl+a', 'type', path]);
    await execa('xdotool', ['sleep', '0.5', 'key', 'alt+s']);
    await expect(steps.page.getByText('Saved as')).toBeVisible({ timeout: 10_000 });
  }).toPass();
  await steps.click('Close');
  return readFileSync(path, 'utf8');
}

test('it goes through a replay and a rehearsal to a saved report, and watches a client', async ({
  operator,
}) => {
  const folder = join(operator.root, 'ACP Qualify');
  mkdirSync(folder);
  await execa('tar', ['-xzf', ARCHIVE, '--strip-components=1', '-C', folder]);
  symlinkSync(ADAPTER, join(folder, 'claude-agent-acp'));
  operator.env.PATH += `:${folder}`;

  await whileRunning(operator, [join(folder, BINARY)], async ({ page }) => {
    const steps = new Steps(page);
    for (const mode of ['Replay', 'Rehearsal']) {
      await steps.start(mode);
      await steps.toReport();
      const markdown = await saveThroughDialog(steps, join(operator.root, `${mode}.md`));
      expect(markdown).toContain(`## ACP Qualify: Passed (${mode.toLowerCase()})`);
      await steps.button('New run').click();
    }
    // As for an editor, since no keys are needed then.
    await steps.watch('Rehearsal', '');
    const relay = await page.locator('.command code').textContent();
    operator.env.PATH = `${dirname(relay)}:${operator.env.PATH}`;
    await operator.start('node', [REBUILDER, '{"queries":2,"history":"resume"}']);
    await steps.click('Stop watching');
    // The window's watch is under stress, and this release loses the cache at such an edit.
    await steps.isOn('Failed (rehearsal)');
    await expect(page.getByRole('row', { name: /^Restart/ })).toContainText('Kept');
    await expect(page.getByRole('row', { name: /^Edited CLAUDE.md/ })).toContainText('Lost');
  });

  const { stdout } = await operator.start('node', [CLI, 'list']);
  expect(stdout).toMatch(/rehearsal +Passed.*\n.*replay +Passed/);
});

test('its fuses are set', async () => {
  const { stdout } = await execa('electron-fuses', ['read', '--app', join(BUILT, BINARY)], {
    env: { FORCE_COLOR: '0' },
  });
  for (const fuse of [
    'RunAsNode is Disabled',
    'EnableNodeOptionsEnvironmentVariable is Disabled',
    'EnableNodeCliInspectArguments is Disabled',
    'GrantFileProtocolExtraPrivileges is Disabled',
    'EnableEmbeddedAsarIntegrityValidation is Enabled',
    'OnlyLoadAppFromAsar is Enabled',
  ]) {
    expect(stdout).toContain(fuse);
  }
});
