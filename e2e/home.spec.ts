// The home screen, and the one navigation.
import { expect } from '@playwright/test';
import { REBUILDER } from '#fixtures/operator.ts';
import { test } from './desktop.ts';

test('one click starts the guided run, whose steps are in the page, and only one place is highlighted', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  const highlighted = page.getByRole('navigation', { name: 'Console' }).locator('[aria-current]');
  await expect(highlighted).toHaveText(['Home']);
  await desktop.click('Start the guided run');
  await desktop.sees('Ready.');
  await expect(highlighted).toHaveText(['Run']);
  await expect(page.locator('[aria-current="step"]')).toHaveText('Prerequisites');
  await expect(page.getByRole('banner')).toContainText('Live run');
  expect(operator.standIn.requests).toEqual([]);

  for (const place of ['Home', 'History', 'Plan usage', 'Agents', 'Releases']) {
    await desktop.click(place);
    await expect(highlighted).toHaveText([place]);
    await expect(page.getByRole('banner')).toBeHidden();
  }
  // A search is free whatever the run's mode is, so its form has none of a live watch's options.
  await desktop.choose('Your client');
  await expect(page.getByLabel('Test under stress')).toBeVisible();
  await expect(page.getByLabel('Request limit')).toBeHidden();
});

test('one click starts a free watch, even after a live run was agreed to, and the home lists its result', async ({
  desktop,
  operator,
}) => {
  await desktop.click('Start the guided run');
  await desktop.toStart('Credits are off');
  await desktop.click('Home');
  await desktop.answerMessageBoxes(1);
  await desktop.fill('Command', `node "${REBUILDER}" '{"queries":2}'`);
  await desktop.click('Start watching');
  await desktop.isOn('Failed (rehearsal)');
  await expect(desktop.button('Options')).toBeDisabled();

  await desktop.click('Home');
  await expect(desktop.row(/^Failed/).getByRole('cell')).toHaveText([
    'Failed',
    'rebuilderadapter 0.76.0',
    'nothing',
    /^\d{3}$/,
    '',
  ]);
  expect(operator.standIn.requests).toEqual([]);
});
