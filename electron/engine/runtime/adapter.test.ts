import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { check } from '../jobs/check.ts';
import { findAdapter } from './adapter.ts';

test('the chosen adapter comes first, then the operator’s own, then the checkout’s', ({
  operator,
}) => {
  const { context, env } = operator;
  // This is what npm does to PATH.
  env.PATH = join(ROOT, 'node_modules/.bin') + delimiter + env.PATH;
  expect(findAdapter(context).source).toBe('checkout');

  const own = operator.script({}, 'bin/claude-agent-acp');
  env.PATH += delimiter + join(operator.home, 'bin');
  expect(findAdapter(context)).toEqual({ path: own, source: 'path' });

  const chosen = operator.script({});
  expect(findAdapter(context, chosen)).toEqual({ path: chosen, source: 'chosen' });
  expect(findAdapter(context, `${chosen}.missing`)).toBeNull();
});

test('an old Node.js blocks, though the adapter itself would run on it', async ({ operator }) => {
  const shim = `#!/bin/sh\n[ "$1" = --version ] && exec echo v20.9.0\nexec "${process.execPath}" "$@"`;
  operator.write('bin/node', shim);
  operator.env.PATH = join(operator.home, 'bin') + delimiter + operator.env.PATH;
  const order = { mode: 'live', candidate: true, adapter: operator.script({}) };
  const { ready, checks } = await check(operator.context, order, {
    signal: new AbortController().signal,
  });
  expect(ready).toBe(false);
  expect(checks.map(({ fault }) => fault?.code)).toEqual(['node_unsupported', ...Array(4)]);
});
