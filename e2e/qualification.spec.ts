// All seven steps, with the real adapter and Claude Code.
import { expect } from '@playwright/test';
import { ACCOUNT } from '#fixtures/identity.ts';
import { test } from './desktop.ts';

test('a rehearsal, from the first screen to the saved report', async ({ desktop, operator }) => {
  const { page } = desktop;
  console.log(`Electron ${await desktop.inMain(() => process.versions.electron)}`);
  await desktop.start('Rehearsal');
  await desktop.isOn('Passed (rehearsal)');
  await expect(page.getByRole('banner')).toContainText('not how the real API responds');
  await expect(page.getByRole('row', { name: /^reconstructed/ })).toContainText('INV-1042');
  await desktop.toReport();
  await expect(page.getByRole('navigation', { name: 'Steps' }).getByRole('listitem')).toHaveCount(
    4,
  );

  const markdown = await desktop.save('Markdown');
  expect(markdown).toMatch(/^## ACP Qualify: Passed \(rehearsal\)\n\n> Rehearsal:/);
  await desktop.click('Export…');
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('heading').first()).toHaveText('ACP Qualify: Passed (rehearsal)');
  await expect(preview.getByRole('row', { name: /^reconstructed/ })).toBeVisible();
  await desktop.click('Copy');
  await expect.poll(() => desktop.clipboard()).toBe(markdown);
  await desktop.click('Close');
  const report = await desktop.report();
  expect(report).toMatchObject({
    verdict: 'passed',
    runtime: { adapter: '0.76.0', claude_code: '2.1.257', pinned: true },
    reuse: { lowest: 1 },
  });
  expect(report).toEqual(JSON.parse((await operator.cli(['export', 'last', '--json'])).stdout));
  // Chromium uses the operator's proxy too, so this also shows that the window calls nobody.
  expect(operator.standIn.hosts).toEqual([]);
});

test('a live run on the stand-in, with readings before and after', async ({
  desktop,
  operator,
}) => {
  await desktop.click('Start the guided run');
  await desktop.sees('p•••@m•••');
  await desktop.click('Continue');
  await desktop.sees('A live run sends 3 model requests to claude-opus-5');
  await expect(desktop.button('Agree and continue')).toBeDisabled();
  await desktop.choose('Credits are off');
  await desktop.click('Agree and continue');

  await desktop.tick('Other use of this account is paused');
  await desktop.fill('Current session: percent used', '12 %');
  await desktop.fill('Current session: resets', 'in 3 hr');
  await desktop.fill('Note', `For ${ACCOUNT.organisation.toLowerCase()}, as ${ACCOUNT.email}`);
  await desktop.click('Save and continue');
  expect(operator.standIn.requests).toEqual([]);
  await desktop.button('Send 3 requests').dblclick();
  await desktop.isOn('Passed (live)');
  await desktop.click('Continue');

  await desktop.choose('Paste');
  const paste = 'Current session\r\nResets in 2 hr 59 min\r\n14% used';
  await desktop.fill('The text of Settings > Usage, or of /usage', paste);
  await desktop.sees('Current session: 14% used');
  await desktop.click('Save reading');
  await desktop.sees('Between 1 and 3 points');
  await desktop.click('Continue');

  const report = await desktop.report();
  expect(report).toMatchObject({ mode: 'live', verdict: 'passed', options: { credits: 'off' } });
  expect(report.plan_usage.readings[0].note).toBe('For [organisation], as [email]');
  expect(report.plan_usage.changes).toMatchObject([
    { window: 'five_hour', status: 'measured', min_points: 1, max_points: 3, caveats: [] },
  ]);
  expect(operator.standIn.requests).toHaveLength(3);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
  expect(await operator.leftovers()).toEqual([]);

  await desktop.page.getByRole('main').getByRole('button', { name: 'New run' }).click();
  await desktop.click('Check prerequisites');
  await desktop.click('Continue');
  await expect(desktop.page.getByRole('radio', { checked: true })).toHaveCount(0);
  await expect(
    desktop.page.getByRole('navigation', { name: 'Steps' }).getByRole('listitem'),
  ).toHaveCount(7);
});

test('credits that are on block the way until a new check or the operator says otherwise', async ({
  desktop,
  operator,
}) => {
  Object.assign(operator.standIn, { credits: true, sessionPercent: 96 });
  await desktop.toChecks('Live');
  await desktop.click('Continue');
  await desktop.sees('Current session is 96% used');
  await desktop.resize(900, 600);
  await desktop.choose('Credits are off');
  await expect(desktop.page.getByRole('checkbox')).toBeInViewport();
  await expect(desktop.button('Agree and continue')).toBeDisabled();
  await desktop.click('Check again');
  await desktop.tick('I have just turned them off');
  await desktop.click('Agree and continue');
  await desktop.click('Skip');
  await desktop.click('Send 3 requests');
  await desktop.sees('you said that you had just turned them off');
});

test('the flow waits for a reading to be saved, and another mode does not inherit it', async ({
  desktop,
}) => {
  await desktop.toChecks('Live');
  await desktop.toBefore('Credits are off');
  await desktop.tick('Other use of this account is paused');
  await desktop.fill('Current session: percent used', '12');
  await desktop.fill('Note', 'A note takes a moment to scrub.');
  // In one go, so that the second click is sure to come during the save.
  const heading = await desktop.button('Save and continue').evaluate(async (save) => {
    save.click();
    document.querySelector('.steps button').click();
    await Promise.resolve();
    return document.querySelector('h1').textContent;
  });
  expect(heading).toBe('Plan usage before');
  await expect(desktop.button('Send 3 requests')).toBeVisible();

  await desktop.click('Options');
  await desktop.start('Replay');
  await desktop.toReport();
  expect(await desktop.report()).toMatchObject({
    mode: 'replay',
    plan_usage: { readings: [], account_idle: false },
  });
});
