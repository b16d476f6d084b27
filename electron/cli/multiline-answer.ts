// An answer on the terminal that can be a paste of many lines, some of them empty.
import { createInterface } from 'node:readline';

/** The lines of a paste arrive together, so only a pause tells your Enter from an empty line in it. */
const PAUSE_MS = 300;

/** Ctrl-D closes the input, and Ctrl-C cancels. */
export type Ending = 'answered' | 'closed' | 'cancelled';

interface Answer {
  text: string;
  ending: Ending;
}

/** Reads up to an empty line. A first line for which `isWhole` holds needs none. */
export function askForLines(isWhole: (line: string) => boolean): Promise<Answer> {
  if (process.stdin.readableEnded) return Promise.resolve({ text: '', ending: 'closed' });
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines: string[] = [];
  let ending: Ending = 'closed';
  let pause: NodeJS.Timeout | undefined;
  const end = (how: Ending): void => {
    ending = how;
    terminal.close();
  };

  terminal.on('SIGINT', () => end('cancelled'));
  terminal.on('line', (line) => {
    clearTimeout(pause);
    lines.push(line);
    const couldBeLast = line.trim() === '' || (lines.length === 1 && isWhole(line));
    if (!couldBeLast) return;
    pause = setTimeout(() => {
      // The last line of a paste often has no line break, and is still being edited.
      if (!terminal.line) end('answered');
    }, PAUSE_MS);
  });
  terminal.prompt();
  return new Promise((resolve) => {
    terminal.on('close', () => {
      clearTimeout(pause);
      if (ending !== 'answered') process.stderr.write('\n');
      resolve({ text: lines.join('\n').trim(), ending });
    });
  });
}
