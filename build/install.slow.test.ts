// The command line as a user installs it, outside the checkout.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { ADAPTER, REBUILDER, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const SOURCES = {
  async 'npm pack'(folder) {
    const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder], {
      cwd: ROOT,
    });
    return join(folder, stdout);
  },
  'a git URL': () => `git+file://${ROOT}`,
};

test.for(Object.keys(SOURCES))(
  'from %s it is one package, which replays, rehearses and watches',
  { timeout: 600_000 },
  async (source, { operator }) => {
    const prefix = join(operator.root, 'project');
    await execa('npm', ['install', '--prefix', prefix, await SOURCES[source](operator.root)]);
    const installed = join(prefix, 'node_modules');
    expect(readdirSync(installed).filter((name) => !name.startsWith('.'))).toEqual(['acp-qualify']);

    const bin = join(installed, '.bin/acp-qualify');
    for (const mode of ['replay', 'rehearsal']) {
      await operator.start(bin, ['run', '--mode', mode, '--adapter', ADAPTER]);
      const { stdout } = await operator.start(bin, ['export', 'last']);
      expect(stdout).toContain(`## ACP Qualify: Passed (${mode})`);
    }
    const client = ['node', REBUILDER, '{"queries":2,"history":"resume"}'];
    expect(
      (await operator.start(bin, ['watch', '--adapter', ADAPTER, '--', ...client])).exitCode,
    ).toBe(0);
  },
);
