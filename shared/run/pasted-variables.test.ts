import { expect, test } from 'vitest';
import { settingInstructions } from '../report/apply-changes.ts';
import { assignmentsIn } from './pasted-variables.ts';

test.for([
  ['A=off', ['A=off']],
  ['export A=off\r\nexport B=1\r\n', ['A=off', 'B=1']],
  ['$ export A=1 B=2; export C=3 # for now', ['A=1', 'B=2', 'C=3']],
  ['# From .env\n\nA="two words"', ['A=two words']],
  ['A=“off”', ['A=off']],
  ['A=two words', ['A=two words']],
  ['export A=opus[1m] B=*', ['A=opus[1m]', 'B=*']],
  ['export A', ['A']],
])('%j gives %j', ([text, assignments]) => {
  expect(assignmentsIn(text)).toEqual(assignments);
});

test('the variables that a fix prints can be pasted back', () => {
  const [{ code }] = settingInstructions('acp', { MODEL: 'claude-opus-5[1m]', B: "it's" }, {});
  expect(assignmentsIn(code)).toEqual(['MODEL=claude-opus-5[1m]', "B=it's"]);
});
