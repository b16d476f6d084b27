import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { DAY, HOUR } from '#shared/base/time.ts';
import { Stop } from '#shared/messages/fault.ts';
import { importFiles } from '../sources/import/import.ts';

const session = (start = Date.now() - HOUR) => toLines(new SessionFile(start).grow(2).lines);
const codes = ({ warnings }) => warnings.map(({ code }) => code);

test.for(['import', 'audit'])(
  '%s follows links once, names each odd file, and judges the rest',
  async (command, { operator }) => {
    const folder = join(operator.config, 'projects');
    const at = (name) => join(folder, name);
    operator.write('.claude/projects/plain/one.jsonl', session());
    operator.write('elsewhere/two.jsonl', session());
    symlinkSync(join(operator.home, 'elsewhere'), at('linked'));
    symlinkSync(at('plain'), at('twice'));
    symlinkSync(operator.home, at('plain/up'));
    symlinkSync(at('loop'), at('loop'));
    symlinkSync(at('nowhere'), at('dangling.jsonl'));
    execFileSync('mkfifo', [at('pipe.jsonl')]);
    truncateSync(operator.write('.claude/projects/huge.jsonl', ''), LIMITS.importBytes + 1);
    const long = `{"type":"user","text":"${'x'.repeat(LIMITS.importLineBytes)}"}\n`;
    operator.write('.claude/projects/long.jsonl', long + session());
    const absurd = new SessionFile(Date.now() - HOUR).turn(usage(1e15, 900, 0));
    operator.write('.claude/projects/absurd.jsonl', toLines(absurd.lines));

    const { stdout, stderr, exitCode } = await operator.cli([command, '--json', folder]);
    const result = JSON.parse(stdout);
    const { totals } = result.summary ?? result;
    expect([exitCode, totals]).toMatchObject([0, { requests: 7, incomplete: 1, input_tokens: 12 }]);
    const said = stderr + result.warnings.map(({ message }) => message).join('\n');
    for (const words of [
      /broken links: dangling/,
      /devices: pipe/,
      /limit: huge/,
      /long/,
      /impossibly large/,
      /already read: loop; (twice; up|up; twice)/,
    ])
      expect(said).toMatch(words);
  },
);

test('a cancel ends an import from a pipe that nobody writes to', async ({ operator }) => {
  const path = join(operator.home, 'pipe');
  execFileSync('mkfifo', [path]);
  const importing = importFiles(
    operator.context,
    { paths: [path] },
    { signal: AbortSignal.timeout(50) },
  );
  await expect(importing).rejects.toBeInstanceOf(Stop);
});

test('a request that is dated in the future is not in the last 24 hours', async ({ operator }) => {
  operator.write('.claude/projects/pantry/now.jsonl', session());
  operator.write('.claude/projects/pantry/later.jsonl', session(Date.now() + DAY));
  const count = async (since) =>
    JSON.parse((await operator.cli(['audit', '--json', '--since', since])).stdout).totals.requests;
  expect([await count('24h'), await count('all')]).toEqual([2, 4]);
});

test('session files that could not be read are never taken for no other activity', async ({
  operator,
}) => {
  mkdirSync(join(operator.config, 'projects'));
  symlinkSync(join(operator.home, 'unmounted'), join(operator.config, 'projects/work'));
  const report = await operator.run({}, { accountIdle: true });
  expect(codes(report)).toContain('activity_unchecked');
  expect(report.plan_usage.changes[0].caveats.map(({ code }) => code)).toContain(
    'activity_unchecked',
  );
});
