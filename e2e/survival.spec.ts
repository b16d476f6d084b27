// What happens to a live run when the window does not last.
import { once } from 'node:events';
import { expect } from '@playwright/test';
import { hangSecondRequest, test } from './desktop.ts';

async function startHangingRun(desktop, operator) {
  hangSecondRequest(operator);
  await desktop.start('Live');
  await expect(desktop.page.getByRole('row', { name: /^reconstructed/ })).toContainText(/7,\d{3}/);
}

/** Playwright gives up on a page that has crashed, so this returns a way to read the new one. */
async function crashPage(desktop) {
  await desktop.inMain(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    return new Promise((resolve) => contents.once('did-finish-load', () => resolve()));
  });
  return () =>
    desktop.inMain(({ webContents }) =>
      webContents.getAllWebContents()[0].executeJavaScript('document.body.innerText'),
    );
}

test('a reload and a crash of the page rejoin the run', async ({ desktop, operator }) => {
  await startHangingRun(desktop, operator);
  await desktop.page.reload();
  await desktop.sees('Case 2 of 3');
  const second = await operator.cli(['run', '--mode', 'live', '--credits', 'off', '--json']);
  expect(JSON.parse(second.stdout).reason.code).toBe('run_in_progress');

  const text = await crashPage(desktop);
  await expect.poll(text).toContain('Case 2 of 3');
  await desktop.menu('cancel');
  await expect.poll(text).toContain('Cancelled (live)');
  expect(operator.standIn.requests).toHaveLength(2);
});

test('what was chosen outlives a crash of the page', async ({ desktop }) => {
  await desktop.click('Run');
  await desktop.choose('Replay');
  await desktop.page.reload();
  await desktop.sees('The recording fixes the model.');
  await expect.poll(await crashPage(desktop)).toContain('The recording fixes the model.');
});

for (const [ending, verdict, end] of [
  ['closing the window', 'Cancelled', ({ BrowserWindow }) => BrowserWindow.fromId(1).close()],
  ['SIGTERM', 'Cancelled', () => process.kill(process.pid, 'SIGTERM')],
  ['SIGKILL', 'Interrupted', () => process.kill(process.pid, 'SIGKILL')],
]) {
  test(`after ${ending}, the run reopens with its counters and nothing is left`, async ({
    launch,
    operator,
  }) => {
    const first = await launch();
    await startHangingRun(first, operator);
    await Promise.all([once(first.app.process(), 'exit'), first.inMain(end).catch(() => {})]);

    const second = await launch();
    await expect(second.row(new RegExp(`^${verdict} Live`))).toContainText('2 requests');
    await second.click('Live');
    await expect(second.page.getByRole('row', { name: /^reconstructed/ })).toContainText(/7,\d{3}/);
    expect(await operator.leftovers()).toEqual([]);
    expect(operator.standIn.requests).toHaveLength(2);
  });
}

test('a desktop launch finds the adapter and the login that the login shell has', async ({
  launch,
  operator,
}) => {
  const { PATH, CLAUDE_CONFIG_DIR, HTTPS_PROXY, NODE_EXTRA_CA_CERTS } = operator.env;
  operator.script({}, '.nvm/bin/claude-agent-acp');
  const exported = { CLAUDE_CONFIG_DIR, HTTPS_PROXY, NODE_EXTRA_CA_CERTS };
  const lines = Object.entries({ ...exported, PATH: `$HOME/.nvm/bin:${PATH}` }).map(
    ([name, value]) => `export ${name}="${value}"`,
  );
  operator.write('.bash_profile', ['echo Welcome', ...lines].join('\n'));
  for (const name of Object.keys(exported)) delete operator.env[name];
  Object.assign(operator.env, { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' });

  const desktop = await launch();
  await desktop.start('Live');
  await desktop.toReport();
  expect((await desktop.report()).runtime.adapter_source).toBe('path');
  expect(operator.agentLog()[0].env).toMatchObject(exported);
});

test('a damaged store says so on the first screen', async ({ launch, operator }) => {
  operator.write('data/store.sqlite', 'This is no database, however long it goes on.'.repeat(9));
  const desktop = await launch();
  await expect(desktop.page.getByRole('alert')).toContainText('database is damaged.');
});

test('the window opens at the size that it had', async ({ launch }) => {
  const first = await launch();
  await first.resize(1000, 700);
  await first.app.close();
  expect(await (await launch()).page.evaluate(() => outerWidth)).toBe(1000);
});
