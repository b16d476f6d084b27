// Off the straight path: clicking early, reloading, changing one's mind.
import { expect } from '@playwright/test';
import { ownThread, requestBody } from '#fixtures/threads.ts';
import { formatCount } from '#shared/base/figures.ts';
import { outlineOf } from '#shared/thread/thread.ts';
import { test } from './desktop.ts';

test('a new run shows nothing of the one before, even if a late event of that one comes', async ({
  desktop,
  operator,
}) => {
  await desktop.toAllOptions();
  await desktop.tick('Compare with a resumed session');
  await desktop.start('Replay');
  await desktop.toReport();
  await desktop.save('Markdown');
  await desktop.click('Export…');
  await desktop.click('Save…');
  await expect(desktop.page.getByText('Saved as')).toBeVisible();
  await desktop.choose('JSON');
  await expect(desktop.page.getByText('Saved as')).toBeHidden();

  await desktop.menu('new-run');
  await desktop.inMain(
    ({ webContents }, report) =>
      webContents.getAllWebContents()[0].send('event', {
        type: 'job',
        job: { kind: 'procedure', id: report.id, isRunning: false, report },
      }),
    operator.context.store.runs.report('last'),
  );
  await desktop.choose('Rehearsal');
  await desktop.toAllOptions();
  await expect(
    desktop.page.getByRole('checkbox', { name: 'Compare with a resumed' }),
  ).not.toBeChecked();
  await desktop.toChecks('Replay');
  await desktop.toStart();
  await expect(desktop.button('Start the replay')).toBeVisible();
});

test('the mode and the reading before outlive a reload and a blocked run', async ({
  desktop,
  operator,
}) => {
  await desktop.toChecks('Live');
  await desktop.toBefore('Credits are off');
  await desktop.fill('Current session: percent used', '12');
  await desktop.click('Save and continue');
  await desktop.isOn('Cache cases');
  await desktop.page.reload();

  for (const credits of [true, false]) {
    await desktop.toBefore('Credits are off');
    await desktop.sees('Current session: 12% used');
    await desktop.click('Continue');
    operator.standIn.credits = credits;
    await desktop.click('Send 3 requests');
    await desktop.isOn(credits ? 'Blocked (live)' : 'Passed (live)');
    expect(operator.context.store.runs.report('last').plan_usage.skipped).toBe(false);
    if (!credits) break;
    await desktop.sees('confirm that with “I have just turned them off”');
    operator.standIn.credits = false;
    await desktop.click('Try again');
  }
});

test('a thread that is edited on disk runs in its new form, and Try again takes no other', async ({
  desktop,
  operator,
}) => {
  await operator.run({ credits: null });
  await desktop.toAllOptions();
  await desktop.pickFile('Choose thread…', operator.write('own.json', ownThread(24)));
  await desktop.toChecks('Live');
  await desktop.toStart('Credits are off');
  operator.write('own.json', ownThread(30));
  await desktop.click('Send 3 requests');
  await desktop.sees('has changed on disk');
  await desktop.sees(
    `each of about ${formatCount(outlineOf(ownThread(30)).characters)} characters`,
  );

  await desktop.click('Options');
  await desktop.open(/^Blocked live/i);
  await desktop.click('Try again');
  await desktop.click('Continue');
  await desktop.sees('each of about 20,571 characters');
});

test('Cancel discards a dialog, and a correction keeps what it did not touch', async ({
  desktop,
  operator,
}) => {
  await operator.cli(
    ['observe'],
    'Current session 21% used\nResets 9:00 AM\nShowing last-known usage',
  );
  await desktop.menu('plan-usage');
  await desktop.click('Correct reading 1');
  await desktop.fill('Current session: percent used', '99');
  await desktop.click('Cancel');
  await desktop.click('Correct reading 1');
  await expect(desktop.page.getByLabel('Current session: percent used')).toHaveValue('21');
  await desktop.fill('Current session: percent used', '12');
  await desktop.click('Save reading');
  await desktop.sees('(typed, an old display)');
  await desktop.sees(/Current session: 12% used, resets \d{4}-\d\d-\d\d 09:00/);
});

test('a look at a stored run keeps a half-filled form', async ({ launch, operator }) => {
  await operator.cli(['run']);
  const desktop = await launch();
  await desktop.toAllOptions();
  await desktop.tick('Compare with a resumed session');
  await desktop.open(/^Passed Replay/);
  await desktop.isOn('Passed (replay)');
  await desktop.click('Run');
  await expect(
    desktop.page.getByRole('checkbox', { name: 'Compare with a resumed' }),
  ).toBeChecked();
});

test('the form shows what the run will use: after New run, a cancelled dialog and a forgotten file', async ({
  desktop,
  operator,
}) => {
  const field = (label) => expect(desktop.page.getByLabel(label, { exact: true }));
  await desktop.toAllOptions();
  await desktop.fill('Repeats', '3');
  await desktop.menu('new-run');
  await field('Repeats').toHaveValue('1');

  await desktop.pickFile(
    'Choose thread…',
    operator.write('body.json', { ...requestBody(), model: 'claude-sonnet-5' }),
  );
  await desktop.fill('Expected answer', 'Quince');
  await desktop.inMain(
    ({ dialog }) => void (dialog.showOpenDialog = async () => ({ canceled: true, filePaths: [] })),
  );
  await desktop.click('Choose thread…');
  await field('Expected answer').toHaveValue('Quince');
  await field('Model').toHaveValue('claude-sonnet-5');
  await desktop.click('Remove the thread');
  await field('Model').toHaveValue('claude-opus-5');
});
