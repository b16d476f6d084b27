// Visits every screen and dialog, in its empty, filled and error states.
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { endTurn, occupancy, usage } from '#fixtures/messages.ts';
import { REBUILDER, ROOT, type Operator } from '#fixtures/operator.ts';
import { DAY } from '#shared/base/time.ts';
import { hangSecondRequest, type Desktop } from './desktop.ts';

type Visit = (name: string) => Promise<void>;

async function emptyScreens(desktop: Desktop, visit: Visit) {
  await desktop.sees('No results yet');
  await visit('home-empty');
  await desktop.click('Run');
  await visit('setup-empty');
  await desktop.click('Releases');
  await visit('releases');
  await desktop.click('History');
  await desktop.sees('No runs yet');
  await desktop.click('Plan usage');
  await desktop.sees('You recorded no readings');
  await visit('plan-usage-empty');
}

async function liveRun(desktop: Desktop, operator: Operator, visit: Visit) {
  operator.standIn.credits = true;
  await desktop.click('Home');
  await desktop.click('Start the guided run');
  await desktop.pickFile('Choose adapter…', operator.script({ version: '0.80.0' }));
  await desktop.sees('The adapter is not version');
  await visit('prerequisites-blocked');
  await desktop.click('Remove the adapter');
  await desktop.sees('Ready.');
  await visit('prerequisites');
  await desktop.click('Continue');
  await desktop.choose('Credits are off');
  await visit('credits');
  await desktop.tick('I have just turned them off');
  await desktop.click('Agree and continue');
  await desktop.fill('Current session: percent used', '120');
  await desktop.click('Save and continue');
  await desktop.sees('is not a percentage');
  await visit('before-error');
  await inDialog(desktop, 'Skip', visit);
  await desktop.fill('Current session: percent used', '12');
  await desktop.click('Save and continue');
  await desktop.isOn('Cache cases');
  await visit('start');

  hangSecondRequest(operator);
  await desktop.click('Send 3 requests');
  await desktop.sees('Case 2 of 3');
  await visit('cases-running');
  await desktop.click('History');
  await visit('history-during-a-run');
  await desktop.click('Stop it');
  await desktop.button('Show the result').waitFor();
  await visit('history-after-a-run');
  await desktop.click('Show the result');
  await desktop.isOn('Cancelled (live)');
  await visit('cases-cancelled');
  await desktop.click('Continue');
  await desktop.choose('Paste');
  const paste = readFileSync(`${ROOT}/fixtures/pastes/settings-page.txt`, 'utf8');
  await desktop.fill('The text of Settings > Usage, or of /usage', paste);
  await desktop.sees('This will be saved');
  await visit('after-paste');
  await desktop.click('Save reading');
  await desktop.sees('Add a later reading…');
  await visit('after');
  await desktop.click('Continue');
  await visit('report-live');
  await desktop.menu('new-run');
}

async function continuation(desktop: Desktop, visit: Visit) {
  await desktop.choose('Rehearsal');
  await desktop.toAllOptions();
  await desktop.tick('Compare with a resumed session');
  await visit('setup');
  await desktop.start('Rehearsal');
  await desktop.isOn('Passed (rehearsal)');
  await desktop.sees('<total_tokens>');
  await visit('report');
  await desktop.unfold('Protocol logs');
  await desktop.unfold('Log of initial');
  await visit('report-log');
  await desktop.click('Export…');
  await desktop.isOn('ACP Qualify: Passed');
  await visit('export-report');
  await desktop.click('Close');
  await inDialog(desktop, 'Compare…', visit);
  await inDialog(desktop, 'Add a note…', visit);
}

async function ownClient(desktop: Desktop, operator: Operator, visit: Visit) {
  await desktop.menu('new-run');
  await desktop.choose('Watch your client');
  await desktop.fill('Command', `node "${REBUILDER}"`);
  await visit('watch-setup');
  await desktop.toChecks('Rehearsal');
  await desktop.toStart();
  await visit('watch-start');
  await desktop.answerMessageBoxes(1);
  await desktop.click('Start the rehearsal');
  await desktop.isOn('Failed (rehearsal)');
  await visit('watch');
  await desktop.page.getByRole('article').first().scrollIntoViewIfNeeded();
  await visit('watch-finding');
  await desktop.click(/^Request 2/);
  await expect(desktop.page.getByRole('dialog')).toContainText('<total_tokens>');
  await visit('watch-miss');
  await desktop.click('Close');
  await desktop.click('Find a fix');
  await desktop.sees('unchanged, again');
  // The window's watch is under stress, in which this release also loses the cache on a new day.
  await desktop.isOn('A partial fix was found');
  await desktop.isOn('Stress test');
  await visit('mend');

  // It begins with the widest rows that there are.
  const session = new SessionFile()
    .turn(usage(2, 888_888, 0))
    .turn({}, { content: [{ type: 'tool_result' }] })
    .turn(usage(2, 888_888, 0))
    .turn(usage(2, 888_888, 0))
    .grow(120);
  await desktop.answerOpenDialogs(operator.write('session.jsonl', toLines(session.lines)));
  await desktop.menu('import');
  await desktop.isOn('Failed (imported)');
  await visit('import');
  await desktop.click('History');
  await desktop.click(/^\d+ trials$/);
  await visit('history');
  await desktop.click('Home');
  await desktop.row(/Imported/).waitFor();
  await visit('home');
}

async function inDialog(desktop: Desktop, opener: string, visit: Visit) {
  await desktop.click(opener);
  await visit(opener.toLowerCase().replace('…', '').replaceAll(' ', '-'));
  await desktop.page.keyboard.press('Escape');
}

async function otherScreens(desktop: Desktop, operator: Operator, visit: Visit) {
  for (const [index, cwd] of ['/srv/pantry', '/srv/orchard', '/srv/pantry'].entries()) {
    const { lines } = new SessionFile(Date.now() - (index + 1) * DAY, {
      cwd,
      entrypoint: 'sdk-ts',
    }).grow(150 * (index + 1));
    operator.write(`.claude/projects/all/${index}.jsonl`, toLines(lines));
  }
  await desktop.click('Plan usage');
  await desktop.click('Read session files');
  await desktop.sees(/at API list price$/);
  await visit('plan-usage');
  await desktop.click('Export…');
  await desktop.choose('HTML');
  await desktop.page.locator('.still-chart').waitFor();
  await visit('export-plan-usage');
  await desktop.click('Close');
  await desktop.unfold('By session');
  await desktop.page
    .getByRole('table', { name: 'By session' })
    .getByText(/^orchard, /)
    .click();
  await desktop.sees('The session');
  await visit('plan-usage-session');
  await inDialog(desktop, 'Record a reading…', visit);

  const turn = [occupancy(900), endTurn()];
  await operator.cli(['probe', '--yes', '--', operator.script({ turns: [turn, turn] })]);
  await desktop.click('Agents');
  await desktop.unfold('agent.mjs');
  await visit('agents');
  for (const opener of ['Probe an agent…', 'Probe Claude…', 'Export…']) {
    await inDialog(desktop, opener, visit);
  }
}

export async function tour(desktop: Desktop, operator: Operator, visit: Visit): Promise<void> {
  await emptyScreens(desktop, visit);
  await liveRun(desktop, operator, visit);
  await continuation(desktop, visit);
  await ownClient(desktop, operator, visit);
  await otherScreens(desktop, operator, visit);
}
