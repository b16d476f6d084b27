// The edges of the guided run: work that ends elsewhere, slips of the hand and mistakes that are corrected.
import { expect } from '@playwright/test';
import { GOOD, claudeTurn } from '#fixtures/messages.ts';
import { ownThread } from '#fixtures/threads.ts';
import { hangSecondRequest, test } from './desktop.ts';

test('a run that stops for overage says so over an older result, and leads to its own', async ({
  launch,
  operator,
}) => {
  await operator.run({}, { adapter: operator.script({}) });
  const { promise: olderIsOpen, resolve } = Promise.withResolvers();
  operator.standIn.reply = async () => {
    await olderIsOpen;
    return { limits: { 'overage-status': 'allowed' } };
  };
  const desktop = await launch();
  await desktop.start('Live');
  await desktop.open(/^Passed Live/);
  await desktop.isOn('Passed (live)');
  resolve();

  const ending = desktop.page.getByRole('alert');
  await expect(ending).toHaveText('The run has ended: Blocked (live), overage available');
  await desktop.click('Plan usage');
  await desktop.click('Show the result');
  await desktop.isOn('Blocked (live)');
  await expect(ending).toBeHidden();
  await desktop.click('Continue');
  await desktop.isOn('Plan usage after');
});

test('the reading before outlives the deletion of a blocked run', async ({ desktop, operator }) => {
  await desktop.click('Start the guided run');
  await desktop.toBefore('Credits are off');
  await desktop.fill('Current session: percent used', '12');
  await desktop.click('Save and continue');
  operator.standIn.credits = true;
  await desktop.click('Send 3 requests');
  await desktop.isOn('Blocked (live)');
  operator.standIn.credits = false;
  await desktop.click('History');
  await desktop.click(/^Delete run/);
  await desktop.click('Delete');

  await desktop.toChecks('Live');
  await desktop.toBefore('Credits are off');
  await desktop.sees('Current session: 12% used');
  await desktop.click('Continue');
  await desktop.click('Send 3 requests');
  await desktop.isOn('Passed (live)');
  expect(operator.context.store.runs.report('last').plan_usage.skipped).toBe(false);
});

test('a double click on Send selects nothing, and Cancel says that it is stopping', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  hangSecondRequest(operator);
  await desktop.click('Start the guided run');
  await desktop.toStart('Credits are off');
  await desktop.button('Send 3 requests').dblclick({ delay: 80 });
  await desktop.sees('Case 2 of 3');
  expect(await page.evaluate(() => String(getSelection()))).toBe('');

  // The label can be gone again before Playwright looks, so the page itself watches for it.
  const labels = await desktop.button('Cancel the run').evaluateHandle((button) => {
    const seen = [];
    const note = () => seen.push([button.textContent, button.disabled]);
    new MutationObserver(note).observe(button, { attributes: true });
    return seen;
  });
  await desktop.click('Cancel the run');
  await desktop.isOn('Cancelled (live)');
  expect(await labels.jsonValue()).toEqual([['Stopping…', true]]);
});

test('a second click on the step before it does not reach Send', async ({ desktop, operator }) => {
  await desktop.click('Start the guided run');
  await desktop.toBefore('Credits are off');
  // The page itself clicks, as soon as the button is there, so that no slow machine is too late.
  const wasDisabled = await desktop.button('Skip').evaluate(async (skip) => {
    skip.click();
    while (!document.querySelector('.spend')) await new Promise(requestAnimationFrame);
    const send = document.querySelector('.spend');
    send.click();
    return send.disabled;
  });
  await expect(desktop.button('Send 3 requests')).toBeEnabled();
  expect([wasDisabled, operator.standIn.requests]).toEqual([true, []]);
});

test('an error goes when it is corrected, and Skip asks before it drops a figure', async ({
  desktop,
}) => {
  const percent = desktop.page.getByLabel('Current session: percent used');
  await desktop.click('Start the guided run');
  await desktop.toBefore('Credits are off');
  await percent.fill('120');
  await desktop.click('Save and continue');
  await expect(desktop.page.getByRole('alert')).toContainText('120');
  await percent.fill('12');
  await expect(desktop.page.getByRole('alert')).toBeHidden();

  await desktop.click('Skip');
  await desktop.click('Keep editing');
  await expect(percent).toHaveValue('12');
  await desktop.click('Skip');
  await desktop.click('Discard and skip');
  await desktop.isOn('Cache cases');
});

test('a paste with rows that we do not know is read, and the preview names them', async ({
  desktop,
}) => {
  await desktop.click('Start the guided run');
  await desktop.toBefore('Credits are off');
  await desktop.choose('Paste');
  const rows = ['Current session', '22% used', 'Garden hours', '5% used', 'This week', '47% used'];
  await desktop.fill('The text of Settings > Usage, or of /usage', rows.join('\n'));
  const preview = desktop.page.locator('.notice', { hasText: 'This will be saved' });
  await expect(preview.getByRole('listitem')).toHaveText([/22% used/, /47% used/]);
  await expect(preview).toContainText('Garden hours');
});

test('a bad thread file does not leave the good one in use', async ({ desktop, operator }) => {
  await desktop.toAllOptions();
  await desktop.pickFile('Choose thread…', operator.write('good.json', ownThread()));
  await desktop.sees('good.json');
  await desktop.pickFile('Choose thread…', operator.write('bad.json', '{'));
  await desktop.sees('bad.json cannot be used');
  await expect(desktop.page.getByText('good.json')).toBeHidden();
  await expect(desktop.button('Rehearse now')).toBeDisabled();
  const asked = { shown: { mode: 'live' }, consent: { credits: 'off' } };
  expect((await desktop.request('agreeToRun', asked)).error).toContain('bad.json');

  operator.write('bad.json', ownThread());
  await desktop.click('Read it again');
  await expect(desktop.button('Rehearse now')).toBeEnabled();
});

test('a thread that can never run live is refused before anything is agreed to', async ({
  desktop,
  operator,
}) => {
  await desktop.toAllOptions();
  await desktop.pickFile(
    'Choose thread…',
    operator.write('short.json', { ...ownThread(1), system: 'Be brief.' }),
  );
  await desktop.sees('short.json');
  await expect(desktop.button('Rehearse now')).toBeEnabled();
  await desktop.choose('Live');
  await desktop.sees('The thread is too short for any model to cache.');
  await expect(desktop.button('Check prerequisites')).toBeDisabled();
});

test('a reading from the command line waits for the guided run', async ({ launch, operator }) => {
  await operator.cli(['observe', '--phase', 'before', '--used', 'five_hour=33']);
  const desktop = await launch();
  await desktop.click('Start the guided run');
  await desktop.toBefore('Credits are off');
  await desktop.sees('Current session: 33% used');
  await desktop.click('Continue');
  await desktop.click('Send 3 requests');
  await desktop.isOn('Passed (live)');
  const [reading] = operator.context.store.runs.report('last').plan_usage.readings;
  expect(reading).toMatchObject({ phase: 'before', windows: [{ used_percent: 33 }] });
});

test('a wrong answer on the user’s own thread is shown, and not exported', async ({
  desktop,
  operator,
}) => {
  const turns = [claudeTurn(GOOD.initial, 'Probably the gooseberry one')];
  await desktop.toAllOptions();
  await desktop.pickFile('Choose thread…', operator.write('own.json', ownThread()));
  await desktop.toChecks('Live');
  await desktop.pickFile('Choose adapter…', operator.script({ turns }));
  await desktop.sees('agent.mjs');
  await desktop.toStart('Credits are off');
  await desktop.click('Send 3 requests');
  await desktop.toReport();
  await desktop.sees('Probably the gooseberry one');
  expect(await desktop.save('Markdown')).not.toContain('gooseberry');
});
