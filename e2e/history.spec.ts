import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { ACCOUNT } from '#fixtures/identity.ts';
import { GOOD, claudeTurn } from '#fixtures/messages.ts';
import { ROOT } from '#fixtures/operator.ts';
import { GOOD_TURNS, runOf, storeRun } from '#fixtures/runs.ts';
import { test } from './desktop.ts';

test('runs from the command line can be filtered, reopened, annotated and deleted', async ({
  launch,
  operator,
}) => {
  await operator.cli(['run']);
  await operator.cli(['run', '--mode', 'live']);
  const desktop = await launch();
  await desktop.click('History');
  const runs = desktop.row(/^(?!Result)/);
  await expect(runs).toHaveText([/^BlockedLive.*0 requests–$/, /^PassedReplay.*0\.76\.0nothing0$/]);

  await desktop.click('Replay');
  await desktop.click('Add a note…');
  await desktop.fill('Note', `<b>Before the bump</b>, for ${ACCOUNT.organisation}`);
  await desktop.click('Save note');
  await desktop.sees('<b>Before the bump</b>, for [organisation]');
  expect(await desktop.save('Markdown')).toContain(
    '- &lt;b>Before the bump&lt;/b>, for \\[organisation\\]',
  );
  await desktop.menu('history');
  const shown = await runs.locator('time').last().innerText();
  await desktop.fill('Filter the history', `BUMP pinned ${shown}`);
  await desktop.click('Replay');
  await desktop.isOn('Passed (replay)');
  await desktop.click('Back to history');
  await expect(runs).toHaveText([/<b>Before the bump<\/b>/]);

  await desktop.click(/^Delete run/);
  await desktop.click('Keep it');
  await desktop.click(/^Delete run/);
  await desktop.click('Delete');
  await desktop.sees('Nothing matches.');
  expect(operator.context.store.runs.list({})).toMatchObject([{ verdict: 'blocked' }]);
});

test('a run that lacks its after reading can get it, a later one and a correction', async ({
  launch,
  operator,
}) => {
  await operator.run({}, { adapter: operator.script({}) });
  await operator.cli(['observe', '--run', 'last', '--phase', 'before', '--used', 'five_hour=12']);
  const desktop = await launch();
  const ranges = desktop.page.getByRole('list', { name: 'Changes' }).locator('strong');
  async function enter(opener, percent) {
    await desktop.click(opener);
    await desktop.fill('Current session: percent used', percent);
    await desktop.click('Save reading');
  }

  await desktop.click('History');
  await enter('Add usage after', '12');
  await expect(ranges).toHaveText([/^Too small to measure/]);
  await enter('Add a later reading…', '51');
  await expect(ranges).toHaveText(['Between 38 and 40 points', /^Too small to measure/]);
  await enter('Correct reading 3', '15');
  await expect(ranges).toHaveText(['Between 2 and 4 points', /^Too small to measure/]);
});

test('a reading needs no run, bad input loses nothing, and the plot marks a reset', async ({
  desktop,
  operator,
}) => {
  const earlier = new Date(Date.now() - 3_600_000).toISOString();
  const reset = new Date(Date.now() - 1_800_000).toISOString();
  await operator.cli([
    'observe',
    '--at',
    earlier,
    '--used',
    'five_hour=80',
    '--resets',
    `five_hour=${reset}`,
  ]);
  await desktop.menu('plan-usage');
  await desktop.click('Record a reading…');
  await desktop.fill('Current session: percent used', '2,5');
  await desktop.choose('Paste');
  await desktop.fill('The text of Settings > Usage, or of /usage', 'Dear diary');
  await desktop.sees('This is not a usage display');
  await desktop.choose('Type');
  await desktop.click('Save reading');
  await desktop.sees('Current session: 2.5% used');
  const chart = desktop.page.getByRole('slider');
  await expect(chart.locator(':scope > path')).toHaveCount(2);
  await expect(chart.locator(':scope > line[stroke-dasharray]')).toHaveCount(1);
});

test('the HTML export stands alone, draws its chart and prints', async ({
  desktop,
  operator,
}, info) => {
  await desktop.start('Replay');
  await desktop.toReport();
  const path = operator.write('report.html', await desktop.save('HTML'));
  const [page, pdf] = await Promise.all([
    desktop.app.waitForEvent('window'),
    desktop.inMain(async ({ BrowserWindow }, url) => {
      const { webContents } = new BrowserWindow({ width: 1000, height: 1150 });
      await webContents.loadURL(url);
      return (await webContents.printToPDF({})).toString('latin1');
    }, pathToFileURL(path).href),
  ]);
  await page.screenshot({ path: info.outputPath('report.png') });
  await expect(page.locator('[src], [href], script')).toHaveCount(0);
  const width = async (kind) => (await page.locator(`.bar .${kind}`).first().boundingBox()).width;
  expect(await width('read')).toBeGreaterThan(400);
  expect(await width('read')).toBe(await width('written'));
  expect(pdf.match(/\/Type \/Page\b/g).length).toBeLessThanOrEqual(2);
});

test('the filter finds a verdict and a note, and not what merely contains their letters', async ({
  launch,
  operator,
}) => {
  const { store } = operator.context;
  const miss = claudeTurn(GOOD.initial);
  const [initial, hit, off] = GOOD_TURNS;
  storeRun(store, runOf([initial, hit, miss, off], { repeat: 2 }));
  const noted = storeRun(store);
  store.runs.update({ ...store.runs.get(noted), note: 'PR 77' });
  storeRun(store, runOf(GOOD_TURNS, {}, { id: '1277ab34' }));
  const desktop = await launch();
  await desktop.click('History');
  const runs = desktop.row(/^(?!Result)/);
  await expect(runs).toHaveCount(3);
  await desktop.fill('Filter the history', 'failed');
  await expect(runs).toHaveText([/^Failed/]);
  await desktop.fill('Filter the history', 'PR 77');
  await expect(runs).toHaveText([/PR 77/]);
  await desktop.fill('Filter the history', 'passed');
  await expect(runs).toHaveText([/^Passed/, /^Passed/]);
});

test('the runs of an older store get their cost and their loss', async ({ launch, operator }) => {
  mkdirSync(operator.dataDir, { recursive: true });
  cpSync(join(ROOT, 'fixtures/formats/3/store.sqlite'), join(operator.dataDir, 'store.sqlite'));
  const desktop = await launch();
  await desktop.click('History');
  await expect(desktop.row(/^Passed Live/).first()).toContainText(/\d requests\$0\.\d\d0$/);
});
