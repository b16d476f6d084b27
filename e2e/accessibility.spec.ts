import { writeFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { cramped } from './cramped.ts';
import { test } from './desktop.ts';
import { tour } from './tour.ts';

const VIEWS = [
  { colorScheme: 'light', zoom: 1 },
  { colorScheme: 'dark', zoom: 1 },
  { colorScheme: 'light', zoom: 2 },
];

/** Anything that is wider than its place, other than the boxes that are made to scroll. */
function overflowing() {
  return [...document.querySelectorAll('html, .rail, .steps, .body, .actions, dialog')]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.className || element.tagName);
}

test('every screen passes axe and holds at 900 × 600: light, dark and at 200%', async ({
  desktop,
  operator,
}, info) => {
  test.slow();
  const { page } = desktop;
  await tour(desktop, operator, async (screen) => {
    for (const { colorScheme, zoom } of VIEWS) {
      const name = `${screen} ${colorScheme} ${zoom * 100}`;
      await desktop.resize(900, 600, zoom);
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      expect.soft(found, name).toEqual([]);
      expect.soft(await page.evaluate(overflowing), name).toEqual([]);
      if (zoom === 1) expect.soft(await page.evaluate(cramped), name).toEqual([]);

      // For people to look at. Playwright's own screenshot crops a zoomed page.
      const png = await desktop.inMain(async ({ BrowserWindow }) =>
        (await BrowserWindow.getAllWindows()[0].capturePage()).toPNG().toString('base64'),
      );
      await writeFile(info.outputPath(`${name}.png`), png, 'base64');
    }
    await desktop.resize(900, 600);
  });
});

test('a whole run needs no mouse, and its progress is announced', async ({ desktop }) => {
  const { page } = desktop;
  async function press(name, key = 'Enter') {
    const target = desktop.button(name);
    await expect(target).toBeEnabled();
    for (let tabs = 0; tabs < 40; tabs += 1) {
      if (await target.evaluate((button) => button === document.activeElement)) break;
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
    await page.keyboard.press(key);
  }

  await press('Run');
  for (const key of ['Tab', 'Tab', 'ArrowUp']) await page.keyboard.press(key);
  await expect(page.getByRole('radio', { name: 'Replay' })).toBeChecked();
  await press('Check prerequisites');
  await expect(page.getByRole('heading', { name: 'Prerequisites' })).toBeFocused();
  for (const name of ['Continue', 'Start the replay']) await press(name);
  await expect(page.getByRole('status', { name: 'Progress' })).toHaveText('Passed (replay)');
  await press('Export…', 'Space');
  await press('Copy');
  await expect.poll(() => desktop.clipboard()).toContain('## ACP Qualify: Passed (replay)');
  await page.keyboard.press('Escape');

  await press('Add a note…');
  await expect(page.getByRole('textbox', { name: 'Note' })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(desktop.button('Add a note…')).toBeFocused();
});
