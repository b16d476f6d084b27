// What sits behind "More options" and on the result screens.
import { expect } from '@playwright/test';
import { GOOD, claudeTurn, usage } from '#fixtures/messages.ts';
import { ownThread } from '#fixtures/threads.ts';
import { test } from './desktop.ts';

test('the continuation points at the lost block, and its switch removes the loss', async ({
  desktop,
}) => {
  await desktop.toAllOptions();
  await desktop.tick('Compare with a resumed session');
  await desktop.sees('This run makes 7 model requests.');
  await desktop.start('Rehearsal');
  await expect(desktop.page.locator('del', { hasText: '<total_tokens>' })).toBeVisible();

  await desktop.click('Rehearse with those lines');
  await desktop.sees('The rebuilt session wrote 0 more tokens to the cache');
});

test('a live miss among repeats shows "1 of 2", and offers the same run as a rehearsal', async ({
  desktop,
  operator,
}) => {
  operator.standIn.reply = (events, index) => {
    if (index === 2) events[0].message.usage = GOOD.initial;
    return { events };
  };
  await desktop.toAllOptions();
  await desktop.fill('Repeats', '2');
  await desktop.start('Live');
  await desktop.sees('1 of 2 passed');
  await desktop.sees('it should have hit the cache');
  await desktop.toReport();
  await desktop.sees('Results on a real account can differ.');

  await desktop.click('Rehearse this run');
  await desktop.sees('2 of 2 passed');
  expect(operator.standIn.requests).toHaveLength(3);
});

test('a bad thread names its field, a short one is flagged, and a good one runs', async ({
  desktop,
  operator,
}) => {
  const pick = (thread) => desktop.pickFile('Choose thread…', operator.write('own.json', thread));
  await desktop.toAllOptions();
  await pick({ ...ownThread(), prompt: undefined });
  await desktop.sees('The thread file: prompt: is missing');
  await pick(ownThread(2));
  await desktop.sees('may be too short to cache');
  await pick(ownThread());
  await expect(desktop.page.getByText('may be too short to cache')).toBeHidden();
  await desktop.start('Rehearsal');
  await desktop.toReport();
  expect(await desktop.report()).toMatchObject({ verdict: 'passed', thread: { kind: 'own' } });
});

test('a candidate is marked unpinned, and compared with a baseline', async ({
  desktop,
  operator,
}) => {
  await operator.run({}, { adapter: operator.script({}) });
  const turns = [claudeTurn(usage(8893, null, undefined), '<img src=x> INV-1042')];
  await desktop.toChecks('Live');
  await desktop.pickFile('Choose adapter…', operator.script({ version: '0.80.0', turns }));
  await desktop.sees('The adapter is not version 0.76.0,');
  await expect(desktop.button('Copy')).toBeHidden();
  await desktop.click('Test this version anyway');
  await desktop.toStart('Overage is allowed');
  await desktop.click('Send 3 requests');

  await desktop.isOn('Inconclusive (live)');
  await expect(desktop.page.getByRole('banner')).toContainText('Not the pinned versions');
  await expect(desktop.page.getByRole('row', { name: /^initial/ }).getByRole('cell')).toHaveText([
    'Inconclusive',
    /<img src=x> INV-1042/,
    '8,893',
    'unreported',
    'unreported',
    '7',
  ]);
  await desktop.toReport();
  await desktop.click('Compare…');
  await desktop.isOn('Regressed');
  await desktop.page.getByRole('dialog').getByRole('button', { name: 'Export…' }).click();
  await desktop.isOn('comparison: Regressed');
  await desktop.page.keyboard.press('Escape');
  await expect(desktop.page.getByRole('dialog')).toHaveCount(1);
});

test('a pass offers a growing conversation, whose loss offers the remedy', async ({ desktop }) => {
  await desktop.click('Rehearse it');
  await desktop.click('Rehearse a growing conversation');
  await desktop.isOn('Failed (rehearsal)');
  await desktop.click(/^Request 4, miss: /);
  await desktop.isOn(/^Request 4 lost/);
  await desktop.click('Close');
  await desktop.click('Rehearse with those lines');
  await desktop.sees('It kept hitting the cache as it grew');
});
