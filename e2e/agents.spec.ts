import { expect } from '@playwright/test';
import { endTurn, occupancy } from '#fixtures/messages.ts';
import { test } from './desktop.ts';

const cells = ({ page }, name) => page.getByRole('row', { name }).getByRole('cell');

test('a new command runs only once it is confirmed, and silence is never 0', async ({
  desktop,
  operator,
}) => {
  const turn = [occupancy(900), endTurn()];
  const agent = operator.script({ turns: [turn, turn] });
  await desktop.menu('agents');
  await desktop.click('Probe an agent…');
  await desktop.fill('Command', `"${agent}" --acp`);
  await desktop.fill('Name', 'Quiet');
  await expect(desktop.button('Send two prompts')).toBeDisabled();
  await desktop.tick('I agree to the cost');

  const declined = await desktop.answerMessageBoxes(0);
  await desktop.click('Send two prompts');
  await expect.poll(declined).toEqual([expect.stringContaining(`"${agent}" "--acp"`)]);
  expect(operator.agentLog()).toEqual([]);

  await desktop.answerMessageBoxes(1);
  await desktop.click('Send two prompts');
  const unreported = Array(3).fill('unreported');
  await expect(cells(desktop, /^Quiet/)).toHaveText([
    'unknown',
    '0 of 2',
    'unreported',
    'yes',
    ...unreported,
  ]);

  await desktop.unfold('Quiet');
  await desktop.page.getByLabel('Can it report token usage?').selectOption('No');
  await expect(cells(desktop, /^Quiet/).first()).toHaveText('no');
  expect((await desktop.report())[1].descriptor).toEqual({
    name: 'Quiet',
    command: '~/agent.mjs',
    args: ['--acp'],
    reportsTokenUsage: false,
  });

  await desktop.click('Probe again…');
  const dialog = desktop.page.getByRole('dialog');
  await dialog.getByLabel('Can it report token usage?').selectOption('Not declared');
  await desktop.tick('I agree to the cost');
  await desktop.click('Send two prompts');
  await expect(cells(desktop, /^Quiet/).first()).toHaveText('unknown');
});

test('the built-in descriptor is probed behind the credits question', async ({
  desktop,
  operator,
}) => {
  await desktop.menu('agents');
  await desktop.click('Probe Claude…');
  await desktop.choose('Live');
  await expect(desktop.button('Send two prompts')).toBeDisabled();
  await desktop.choose('Credits are off');
  await desktop.click('Send two prompts');
  await desktop.sees('claude-agent-acp answered both prompts.');
  await expect(cells(desktop, /^claude-agent-acp/).nth(1)).toHaveText('2 of 2');
  expect(operator.standIn.requests).toHaveLength(2);
});

test('a probe that ends on another screen says so, and leads to its result', async ({
  desktop,
  operator,
}) => {
  const { promise: hasLeft, resolve } = Promise.withResolvers();
  operator.standIn.reply = () => hasLeft;
  await desktop.menu('agents');
  await desktop.click('Probe Claude…');
  await desktop.choose('Live');
  await desktop.choose('Credits are off');
  await desktop.click('Send two prompts');
  await desktop.menu('history');
  await desktop.isOn('History');
  resolve({});
  await expect(desktop.page.getByRole('alert')).toContainText('The probe has ended');
  await desktop.click('Show the result');
  await desktop.sees('claude-agent-acp answered both prompts.');
});

test('a half-typed command outlives Escape and a reload, but not Cancel', async ({ desktop }) => {
  const command = desktop.page.getByLabel('Command', { exact: true });
  await desktop.menu('agents');
  await desktop.click('Probe an agent…');
  await command.fill('opencode a');
  await command.press('Escape');
  await desktop.page.reload();
  await desktop.click('Probe an agent…');
  await expect(command).toHaveValue('opencode a');
  await desktop.click('Cancel');
  await desktop.click('Probe an agent…');
  await expect(command).toHaveValue('');
});
