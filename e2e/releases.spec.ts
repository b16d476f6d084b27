import { expect } from '@playwright/test';
import { REBUILDER } from '#fixtures/operator.ts';
import { serveRegistry } from '#fixtures/registry.ts';
import { cramped } from './cramped.ts';
import { test } from './desktop.ts';

test('a bisect outlives a reload, names its pair, and keeps its trials under it', async ({
  desktop,
  operator,
}, info) => {
  const registry = await serveRegistry(operator, { '0.1.0': 'keeps', '0.2.0': 'loses' });
  await desktop.click('Releases');
  await desktop.sees('takes up to about 400 MB');
  await desktop.fill('Releases', '0.1.0, 0.2.0');
  expect(registry.downloads).toEqual([]);
  await desktop.click('Install and run');
  await desktop.sees('Rehearsing 0.1.0');
  await desktop.page.reload();
  await desktop.sees(/0\.1\.0 .* passes, and 0\.2\.0 .* fails/);
  await desktop.resize(900, 600);
  expect(await desktop.page.evaluate(cramped)).toEqual([]);
  await desktop.page.screenshot({ path: info.outputPath('releases.png') });
  expect(await desktop.save('Markdown')).toContain(
    '## ACP Qualify: 0.2.0 is the first release that fails',
  );
  await desktop.click('Releases');
  await desktop.unfold('Published and installed releases');
  await desktop.click('Remove 0.2.0');
  await desktop.sees('Install and use 0.2.0');
  expect(await desktop.page.evaluate(cramped)).toEqual([]);
  await desktop.fill('Releases', '0.1.0 typo');
  await desktop.click('Install and run');
  await desktop.sees('must be a version');
  await desktop.fill('Releases', '0.1.0 0.2.0');
  await expect(desktop.page.getByRole('alert')).toBeHidden();

  await desktop.click('History');
  await expect(desktop.row(/^(?!Result)/)).toHaveText([/first release that fails.*2 trials/]);
  await desktop.click('2 trials');
  await expect(desktop.row(/^(?:Passed|Failed)/)).toHaveText([/^Passed0\.1\.0/, /^Failed0\.2\.0/]);
  await desktop.click('0.2.0');
  await desktop.isOn('Failed (rehearsal)');
  await desktop.click('Back to the search');
  await desktop.isOn('Bisect of releases');
});

test('a stopped search goes on with its own spec after a restart, whatever the form holds', async ({
  launch,
  operator,
}) => {
  await serveRegistry(operator, { '0.1.0': 'keeps', '0.2.0': 'loses', '0.3.0': 'keeps' });
  const first = await launch();
  await first.click('Releases');
  await first.choose('Run on each');
  await first.fill('Releases', '0.1.0 0.2.0');
  await first.click('Install and run');
  await first.sees('Rehearsing 0.2.0');
  await first.click('Stop');
  await first.isOn('Stopped');
  await first.app.close();

  const desktop = await launch();
  await desktop.click('Releases');
  await desktop.fill('Releases', '0.2.0 0.3.0');
  await desktop.choose('Your client');
  await desktop.fill('Command', 'false');
  await desktop.open(/Sweep of releases/);
  await desktop.click('Resume the search');
  await desktop.isOn('1 of 2 releases passed');
  expect(operator.context.store.searches.list()).toMatchObject([
    { kind: 'sweep', trials: [{ release: '0.1.0' }, { release: '0.2.0', verdict: 'failed' }] },
  ]);
});

test('Try again on a trial uses its release for that run only, and a failed download leaves the report', async ({
  launch,
  operator,
}) => {
  const registry = await serveRegistry(operator, { '0.1.0': 'keeps', '0.2.0': 'loses' });
  await operator.cli(['sweep', '0.1.0', '0.2.0']);
  const desktop = await launch();
  await desktop.open(/Sweep of releases/);
  await desktop.click('0.2.0');
  await desktop.click('Try again');
  await desktop.sees('Release 0.2.0, for this run only');
  await desktop.click('Rehearse now');
  await desktop.isOn('Failed (rehearsal)');
  await desktop.click('New run');
  await desktop.click('Rehearse now');
  await desktop.sees(/on adapter 0\.76\.0/);

  await desktop.click('Releases');
  await desktop.unfold('Published and installed releases');
  await desktop.click('Remove 0.1.0');
  await desktop.sees('Install and use 0.1.0');
  registry.close();
  await desktop.open(/Sweep of releases/);
  await desktop.click('0.1.0');
  await desktop.click('Try again');
  await expect(desktop.page.getByRole('alert')).toContainText('npm');
  await desktop.isOn('Passed (rehearsal)');
});

test('a failed download leaves the search that offered it on screen', async ({
  launch,
  operator,
}) => {
  const registry = await serveRegistry(operator, {});
  await operator.cli(['mend', '--', 'node', REBUILDER, '{"queries":2}']);
  registry.close();
  const desktop = await launch();
  await desktop.answerMessageBoxes(1);
  await desktop.open(/Search for a fix/);
  await desktop.click('Download and try latest');
  await expect(desktop.page.getByRole('alert')).toContainText('npm');
  await desktop.isOn('A fix was found');
});

test('one button mends a wrong adapter', async ({ desktop, launch, operator }) => {
  await serveRegistry(operator, { '0.76.0': 'keeps' });
  await desktop.toChecks('Rehearsal');
  await desktop.answerOpenDialogs(operator.write('broken', '#!/bin/sh\nexit 1'));
  await desktop.click('Choose adapter…');
  await desktop.click('Install 0.76.0 for ACP Qualify');
  await desktop.sees('Ready.');
  await desktop.app.close();
  const next = await launch();
  await next.toChecks('Rehearsal');
  await next.sees('releases/0.76.0');
});
