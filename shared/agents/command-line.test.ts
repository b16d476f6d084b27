import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCommandLine, parseCommandLine } from './command-line.ts';

test.for([
  ['  opencode   acp ', ['opencode', 'acp']],
  ["“/My Tools/agent” --name 'a b'", ['/My Tools/agent', '--name', 'a b']],
  [String.raw`C:\bin\agent.cmd $HOME`, [String.raw`C:\bin\agent.cmd`, '$HOME']],
  ['agent --config="a b"', ['agent', '--config=a b']],
])('%j is %j', ([line, [command, ...args]]) => {
  expect(parseCommandLine(line)).toEqual({ command, args });
});

test.for(['agent "a b', "/it's/agent acp"])('the open quote in %j is refused', (line) => {
  expect(() => parseCommandLine(line)).toThrow('never closed');
});

test('leading assignments are the agent’s variables', () => {
  expect(parseCommandLine('A_KEY="x y" agent B=c')).toEqual({
    command: 'agent',
    args: ['B=c'],
    env: { A_KEY: 'x y' },
  });
});

test('any command survives being shown and read again', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a =\\"\'é') });
  await fc.assert(
    fc.property(fc.array(word), (args) => {
      const command = { command: 'agent', args };
      expect(parseCommandLine(formatCommandLine(command))).toEqual(command);
    }),
  );
});

test.for(['ask one && ask two', 'ask > log', 'ask #1'])(
  '%j needs a shell, and is refused',
  (line) => {
    expect(() => parseCommandLine(line)).toThrow('This command does not run in a shell');
  },
);
