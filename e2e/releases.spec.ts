import { expect } from '@playwright/test';
import { serveRegistry } from '#fixtures/registry.ts';
import { cramped } from './cramped.ts';
import { test } from './desktop.ts';

test('a bisect outlives a reload, names its pair, and opens a step’s run', async ({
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
  await desktop.unfold('Markdown for a bug report');
  await desktop.sees('## ACP Qualify: 0.2.0 is the first release that fails');
  await desktop.click('Releases');
  await desktop.unfold('Published and installed releases');
  await desktop.click('Remove 0.2.0');
  await desktop.sees('Install and use 0.2.0');
  expect(await desktop.page.evaluate(cramped)).toEqual([]);
  await desktop.fill('Releases', '0.1.0 typo');
  await desktop.click('Install and run');
  await desktop.sees('must be a version');
  await desktop.click('History');
  await desktop.click(/^Bisect/);
  await desktop.click('0.2.0');
  await desktop.isOn('Failed (rehearsal)');
  await desktop.click('Try again');
  await desktop.sees('releases/0.2.0');
  await desktop.click('1 Mode and model');
  await desktop.sees('Release 0.2.0');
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
  await desktop.choose('My own client');
  await desktop.fill('Command', 'false');
  await desktop.click('History');
  await desktop.click(/^Sweep/);
  await desktop.click('Go on from there');
  await desktop.isOn('1 of 2 releases passed');
  expect(operator.context.store.searches.list()).toMatchObject([
    { kind: 'sweep', trials: [{ release: '0.1.0' }, { release: '0.2.0', verdict: 'failed' }] },
  ]);
});

test('one button mends a wrong adapter', async ({ desktop, launch, operator }) => {
  await serveRegistry(operator, { '0.76.0': 'keeps' });
  await desktop.toChecks('Rehearsal');
  await desktop.answerOpenDialogs(operator.write('broken', '#!/bin/sh\nexit 1'));
  await desktop.click('Choose adapter…');
  await desktop.click('Install 0.76.0 for the console');
  await desktop.sees('Ready.');
  await desktop.app.close();
  const next = await launch();
  await next.toChecks('Rehearsal');
  await next.sees('releases/0.76.0');
});
