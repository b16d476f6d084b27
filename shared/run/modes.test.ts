import { expect, test } from 'vitest';
import { evidenceOf } from './modes.ts';

test.for([
  ['acp', 'a real adapter'],
  ['sdk', 'a real Claude Code'],
  ['python_sdk', 'a real Claude Code'],
  ['cli', 'a real Claude Code'],
])('a rehearsal on the route %s claims %s', ([route, claim]) => {
  expect(evidenceOf('rehearsal', route)).toContain(
    `Rehearsal: ${claim} ran against a local simulator of the API`,
  );
});
