import { expect } from '@playwright/test';
import { ownThread } from '#fixtures/threads.ts';
import { test } from './desktop.ts';

test('the page is sandboxed and isolated, with a bridge of two functions', async ({ desktop }) => {
  const preferences = await desktop.inMain(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  expect(
    await desktop.page.evaluate(() => [typeof require, typeof process, Object.keys(bridge)]),
  ).toEqual(['undefined', 'undefined', ['request', 'listen']]);
});

test('the page cannot run inline code, fetch, navigate, open a window or get a permission', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  const url = `${operator.standIn.url}/v1/messages`;
  const own = page.url();
  const results = await page.evaluate(async (address) => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'ran = true' }));
    const seen = {
      inline: 'ran' in window,
      fetched: await fetch(address, { mode: 'no-cors' }).then(Boolean, () => false),
      opened: open(address) !== null,
      permission: await Notification.requestPermission(),
    };
    location.href = address;
    return seen;
  }, url);
  expect(results).toEqual({ inline: false, fetched: false, opened: false, permission: 'denied' });

  await desktop.request('listAgents');
  const pages = await desktop.inMain(({ webContents }) =>
    webContents.getAllWebContents().map((contents) => contents.getURL()),
  );
  expect(pages).toEqual([own]);
  expect(operator.standIn.requests).toEqual([]);
});

test('the only link that opens is Settings > Usage', async ({ desktop }) => {
  await desktop.inMain(({ shell }) => {
    const urls = (globalThis.opened = []);
    shell.openExternal = async (url) => void urls.push(url);
  });
  const opened = () => desktop.inMain(() => globalThis.opened);
  expect(await desktop.request('openUsageSettings', 'app://elsewhere')).toHaveProperty('error');
  await desktop.click('Plan usage');
  await desktop.click('Open Settings > Usage');
  await expect.poll(opened).toEqual(['https://claude.ai/settings/usage']);
});

test('a request that is unknown, malformed or names a path is refused', async ({
  desktop,
  operator,
}) => {
  const path = operator.script({});
  for (const [name, argument] of [
    ['constructor'],
    ['openRun', { id: 1 }],
    ['check', { mode: 'live', candidate: false, adapter: path }],
    ['agreeToRun', { shown: { mode: 'rehearsal', adapter: path }, consent: {} }],
    ['chooseFile', path],
    ['save', { of: 'agents', format: 'md', path }],
  ]) {
    expect((await desktop.request(name, argument)).error, name).toMatch(/^The request: /);
  }
  expect(operator.agentLog()).toEqual([]);
});

test('another page with the same preload gets no answer', async ({ desktop }) => {
  const answer = await desktop.inMain(async ({ BrowserWindow, app }) => {
    const preload = `${app.getAppPath()}/dist/preload/preload.cjs`;
    const { webContents } = new BrowserWindow({ show: false, webPreferences: { preload } });
    await webContents.loadURL('data:text/html,');
    return webContents.executeJavaScript('bridge.request("listAgents")');
  });
  expect(answer).toEqual({ error: 'Only the console’s own page may ask.' });
});

test('the main process wants an agreement for each run and its very options, whatever the page does', async ({
  desktop,
  operator,
}) => {
  const live = { mode: 'live' };
  const agree = (consent) => desktop.request('agreeToRun', { shown: live, consent });
  const start = (shown = live) => desktop.request('startRun', { shown, accountIdle: false });
  const refusal = { error: expect.stringContaining('not agreed to this very run') };
  expect((await agree({})).error).toContain('You have not said');
  expect(await start()).toEqual(refusal);

  for (const other of [{ mode: 'rehearsal' }, { ...live, repeat: 2 }, { ...live, model: 'opus' }]) {
    await agree({ credits: 'off' });
    expect(await start(other)).toEqual(refusal);
  }
  await agree({ credits: 'off' });
  await desktop.toAllOptions();
  await desktop.pickFile('Choose thread…', operator.write('own.json', ownThread()));
  await desktop.sees('own.json');
  expect(await start()).toEqual(refusal);

  operator.standIn.credits = true;
  await agree({ credits: 'off' });
  await start();
  expect(operator.context.store.runs.report('last').reason.code).toBe('credits_on');
  expect(await start()).toEqual(refusal);
  expect(operator.standIn.requests).toEqual([]);
});
