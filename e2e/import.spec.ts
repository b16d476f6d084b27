import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { SessionFile, jpLog, toLines } from '#fixtures/logs.ts';
import { usage } from '#fixtures/messages.ts';
import { ROOT } from '#fixtures/operator.ts';
import { test } from './desktop.ts';

test('the File menu imports 2,000 requests, of which only those in sight are drawn', async ({
  desktop,
  operator,
}) => {
  const { page } = desktop;
  await desktop.answerOpenDialogs(
    operator.write('long.jsonl', toLines(new SessionFile().grow(2000).lines)),
  );
  await desktop.menu('import');
  await desktop.isOn('Failed (imported)');
  await desktop.sees('20 of 1,999 follow-up requests missed the cache');

  const requests = page.getByRole('region', { name: 'Requests' });
  await requests.press('End');
  await desktop.click(/^Request 2000, miss: .*unknown/);
  await desktop.isOn('Request 2000 lost 199,900 cached tokens');
  await desktop.click('Close');
  expect(await requests.getByRole('row').count()).toBeLessThan(50);
  await desktop.tick('Only misses');
  await expect(requests.getByRole('table')).toHaveAttribute('aria-rowcount', '22');
});

test('a dropped file is imported, and a bad one says where it is bad', async ({
  launch,
  operator,
}) => {
  // Without a locale, Chromium passes over a dropped path that is not ASCII.
  operator.env.LANG = 'C.UTF-8';
  const desktop = await launch();
  const session = await desktop.page.context().newCDPSession(desktop.page);
  async function drop(path) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 500, y: 60, data });
  }
  await drop(operator.write('bad.jsonl', 'Dear diary'));
  await desktop.sees('bad.jsonl, line 1');
  await drop(join(ROOT, 'fixtures/formats/3/recording.json'));
  await desktop.sees(/is a recording made by ACP Qualify.*choose Replay/);
  await drop(operator.write('jp.log', toLines(jpLog())));
  await desktop.isOn('Passed (imported)');
  await expect(desktop.page.getByRole('banner')).toContainText('cannot verify');
});

test('an imported folder says why requests were not judged, and names what was left out', async ({
  desktop,
  operator,
}) => {
  const unreported = new SessionFile(undefined, { version: '2.1.257' })
    .grow(2)
    .turn({})
    .turn(usage(2, 400, 0));
  operator.write('folder/one.jsonl', toLines(unreported.lines));
  operator.write('folder/two.jsonl', toLines(new SessionFile().wait(1).grow(2).lines));
  await desktop.answerOpenDialogs(dirname(operator.write('folder/notes.md', '# Notes')));
  await desktop.menu('import');
  await desktop.sees('began a new conversation');
  await expect(desktop.page.getByText('notes.md')).toBeVisible();
});
