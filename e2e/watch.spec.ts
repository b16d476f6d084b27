import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from '@playwright/test';
import { REBUILDER } from '#fixtures/operator.ts';
import { test } from './desktop.ts';

const COMMAND = `node "${REBUILDER}" '{"queries":2}'`;

test('a miss shows its cause, diff and remedy, and the remedy makes it pass', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  const folder = dirname(operator.write('project/CLAUDE.md', 'Be brief.'));
  await desktop.click('More options');
  await desktop.pickFile('Choose folder…', folder);
  await page.getByLabel('Test under stress').uncheck();
  const asked = await desktop.answerMessageBoxes(1);
  await desktop.watch('Rehearsal', COMMAND);
  await desktop.isOn('Failed (rehearsal)');
  await desktop.unfold('Your client’s output');
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('This is reply 1');
  expect(await asked()).toEqual([expect.stringContaining(`It runs in ${folder}.`)]);
  await desktop.unfold('About this run');
  await desktop.sees('loaded the project’s Claude Code configuration');

  await expect(page.getByRole('definition').first()).toHaveText('0 of 1 follow-up requests');
  const finding = page.getByRole('article');
  await expect(finding).toContainText('Request 1 had this message, and request 2 does not:');
  await expect(finding.locator('del')).toContainText('<total_tokens>');
  await finding.getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => desktop.clipboard()).toBe('export CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off');

  await desktop.click('Try again');
  await desktop.toAllOptions();
  await desktop.fill('Variables for Claude Code', await desktop.clipboard());
  await desktop.start('Rehearsal');
  await desktop.isOn('Passed (rehearsal)');
  await desktop.toReport();
  expect(await desktop.report()).toMatchObject({ kind: 'watch', client: { name: 'rebuilder' } });
  await desktop.click('Compare…');
  await desktop.isOn('Better');
  expect(await operator.leftovers()).toEqual([]);
});

test('a client that lacks a file of the user’s is told how to bring it', async ({
  desktop,
  operator,
}) => {
  operator.write('my notes/client.json', '{"jam":true}');
  const asked = await desktop.answerMessageBoxes(1);
  await desktop.watch('Rehearsal', `sh -c 'cat "$HOME/my notes/client.json"'`);
  await desktop.sees(/copy them in with “Copy from your home folder”/);

  await desktop.click('Try again');
  await desktop.toAllOptions();
  await desktop.fill('Copy from your home folder', ' "~/my notes"\n\n');
  await desktop.start('Rehearsal');
  await desktop.toReport();
  await desktop.unfold('About this run');
  await desktop.sees(/You copied 1 path/);
  expect(await desktop.report()).toMatchObject({ client: { exit_code: 0 } });
  expect((await asked()).at(-1)).toContain('with copies of "~/my notes"');
});

test('a command that is not confirmed never runs', async ({ desktop, operator }) => {
  await desktop.answerMessageBoxes(0);
  await desktop.watch('Rehearsal', 'touch ran');
  await desktop.sees('nothing was started');
  await desktop.isOn('Your client');
  expect(readdirSync(operator.home)).not.toContain('ran');
});

test('an editor gets the relay’s path, live, and the view fills and outlives a reload', async ({
  desktop,
  operator,
}) => {
  await desktop.watch('Live', '');
  await desktop.click('Copy');
  await expect.poll(() => desktop.clipboard()).toMatch(/claude-agent-acp$/);
  operator.env.PATH += `:${dirname(await desktop.clipboard())}`;
  await operator.start('node', [REBUILDER, '{"queries":2}']);
  await desktop.page.reload();
  await desktop.sees(/2 of \d+ requests so far\. The follow-up request missed/);
  await desktop.click('Stop watching');
  await desktop.isOn('Failed (live)');
  await desktop.toReport();
  await desktop.sees('this watch had no command to run');
  expect(operator.standIn.requests).toHaveLength(2);
});

test('one button finds a fix, which stays in view meanwhile and in the history afterwards', async ({
  launch,
}) => {
  const desktop = await launch();
  await desktop.answerMessageBoxes(1);
  await desktop.click('More options');
  await desktop.page.getByLabel('Test under stress').uncheck();
  await desktop.watch('Rehearsal', COMMAND);
  await desktop.isOn('Failed (rehearsal)');
  // The form now holds a scenario that would pass, which the fix must not be tested on.
  await desktop.click('Releases');
  await desktop.fill('Command', `CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off ${COMMAND}`);
  await desktop.open(/^Failed Rehearsal watch/);
  await desktop.button('Find a fix').dblclick();
  await desktop.isOn('Search for a fix');
  await desktop.click('Run');
  await desktop.isOn(/^Report$/);
  await expect(desktop.page.getByRole('complementary')).toContainText('Search for a fix');
  await desktop.click('Show');
  await desktop.sees('export CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off');
  await desktop.isOn('A fix was found');
  await desktop.app.close();

  const next = await launch();
  await next.open(/Search for a fix/);
  expect(await next.save('Markdown')).toContain('## ACP Qualify: A fix was found');
});

test('a stored command asks for its secret, and is confirmed before it runs again', async ({
  desktop,
  operator,
}) => {
  await operator.watch(['node', REBUILDER, '{"queries":2}', '--api-key', 'hunter2-hunter2']);
  const asked = await desktop.answerMessageBoxes(0);
  await desktop.open(/^Failed rehearsal watch/i);
  await desktop.click('Find a fix');
  const dialog = desktop.page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Continue' }).click();
  await expect(dialog).toContainText('was not stored in full');
  await dialog.getByLabel('Word 5 of the command (after --api-key)').fill('hunter3');
  await dialog.getByRole('button', { name: 'Continue' }).click();
  await desktop.sees('nothing was started');
  expect(await asked()).toEqual([expect.stringContaining('"--api-key" "hunter3"')]);
  expect(operator.context.store.searches.list()).toEqual([]);

  await desktop.click('Try again');
  await expect(desktop.page.getByLabel('Command', { exact: true })).toHaveValue(
    /--api-key hunter3$/,
  );
});
