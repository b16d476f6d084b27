// Plan usage: the way from a week down to one miss, with the same figures at each step.
import { expect } from '@playwright/test';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { usage } from '#fixtures/messages.ts';
import { DAY, HOUR, MINUTE, formatLocal } from '#shared/base/time.ts';
import { test } from './desktop.ts';

function keep(operator, name, { lines }) {
  operator.write(`.claude/projects/all/${name}.jsonl`, toLines(lines));
}

function midnightBefore(days) {
  return new Date(Date.now() - days * DAY).setHours(0, 0, 0, 0);
}

const headline = (page) => page.getByRole('heading', { name: /at API list price$/ });
const cellsOf = async (row) =>
  (await row.locator('th, td').allInnerTexts()).map((text) => text.trim());

test('a week leads to a day, a session and a miss, with the same figures at each step and in the export', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  const midnight = midnightBefore(3);
  // It has a miss on either side of midnight.
  const overnight = new SessionFile(midnight - 3 * MINUTE, { cwd: '/srv/pantry' })
    .turn(usage(0, 100_000, 0))
    .wait(2)
    .turn(usage(0, 30_000, 80_000))
    .wait(2)
    .turn(usage(0, 10_000, 110_000))
    .wait(2)
    .turn(usage(0, 80_000, 50_000));
  keep(operator, 'overnight', overnight);
  keep(operator, 'today', new SessionFile(Date.now() - HOUR, { cwd: '/srv/orchard' }).grow(8));

  await desktop.menu('plan-usage');
  await desktop.sees(/They have not been read/);
  await desktop.choose('Day');
  await desktop.click('Read session files');
  await desktop.sees(/^8 requests from/);
  // The week needs files that the day did not, and reads them unasked.
  await desktop.choose('Week');
  await desktop.sees(/^12 requests from/);
  await desktop.sees(/^Session files read at/);

  await desktop.unfold('By day');
  const day = formatLocal(midnight).slice(0, 10);
  const dayRow = page.getByRole('row').filter({ hasText: day }).first();
  await dayRow.waitFor();
  const [, cost, requests, , written, , , lost] = await cellsOf(dayRow);
  expect([requests, written, lost]).toEqual(['2', '90,000', '70,000']);
  await dayRow.getByRole('button').click();
  const span = `2 requests from ${day} 00:00 until ${formatLocal(midnightBefore(2))}`;
  await desktop.sees(span);
  await expect(headline(page)).toHaveText(`${cost} at API list price`);

  await desktop.click('Export…');
  const preview = page.getByLabel('Preview');
  await expect(preview).toContainText(
    new RegExp(`\\${cost} at API list price[^]*${span}[^]*lost 70,000`),
  );
  await desktop.choose('HTML');
  await expect(preview.locator('svg.still-chart')).toContainText('Cost at list price');
  await desktop.click('Close');
  expect(await desktop.save('HTML')).toMatch(/<svg[^]*Cost at list price/);

  await desktop.unfold('By session');
  const sessionRow = page.getByRole('table', { name: 'By session' }).getByRole('row').nth(1);
  await sessionRow.waitFor();
  expect((await cellsOf(sessionRow)).slice(1)).toEqual((await cellsOf(dayRow)).slice(1));
  await sessionRow.getByRole('button').click();
  await desktop.click('Back to the sessions');
  await expect(sessionRow.getByRole('button')).toBeFocused();
  await page.keyboard.press('Enter');
  const session = page.locator('.session');
  await expect(session).toContainText(
    `${cost} at API list price, as an estimate. 2 requests wrote 90,000`,
  );
  const misses = session.getByRole('row').filter({ hasText: 'miss' });
  await expect(misses).toHaveText([/23:59 \(outside\).*20,000/, /00:03(?! \().*70,000/]);

  // An earlier session takes the open one's alias.
  keep(operator, 'earlier', new SessionFile(midnight + 1_000, { cwd: '/srv/cellar' }).grow(1));
  await desktop.click('Read again');
  await expect(page.locator('[aria-busy="false"]')).toContainText('3 requests from');
  await expect(session.getByRole('heading')).toContainText('pantry');
  await desktop.click(/^Request 4, miss/);
  await desktop.isOn('Request 4 lost 70,000 cached tokens');
  await desktop.click('Close');

  await desktop.click('Erase counts…');
  await desktop.click('Delete');
  await desktop.sees(/They have not been read/);
  expect(operator.context.store.sessionFiles.list()).toEqual([]);
});

test('a span between two readings is chosen by dragging, by keys or from a list', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  for (const [hours, percent, turns] of [
    [90, 40, 2],
    [50, 62, 100],
    [10, 63, 3],
  ]) {
    const at = Date.now() - hours * HOUR;
    await operator.cli([
      'observe',
      '--at',
      new Date(at).toISOString(),
      '--used',
      `seven_day=${percent}`,
    ]);
    keep(operator, hours, new SessionFile(at + MINUTE, { cwd: '/srv/pantry' }).grow(turns));
  }
  await desktop.menu('plan-usage');
  await desktop.click('Read session files');
  const chart = page.getByRole('slider');

  async function expectTheStretch() {
    await desktop.sees(/^100 requests from/);
    await desktop.choose('Week');
    await desktop.sees(/^105 requests from/);
  }

  await desktop.sees(/^105 requests from/);
  await chart.scrollIntoViewIfNeeded();
  const markers = chart.locator(':scope > path');
  await markers.nth(1).hover();
  await expect(page.locator('.tooltip')).toContainText('Week, all models: 62%');
  await page.mouse.down();
  await markers.nth(2).hover({ force: true });
  await page.mouse.up();
  await expectTheStretch();

  await chart.focus();
  for (const key of ['PageUp', 'Shift+PageUp', 'Enter']) await page.keyboard.press(key);
  await expectTheStretch();

  // What the command line erased meanwhile is read again, and not shown as no use.
  await operator.cli(['audit', '--erase']);
  await page.getByLabel('Between two readings').selectOption({ index: 1 });
  await expectTheStretch();
});
