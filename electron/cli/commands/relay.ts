import type { Command } from 'commander';
import { editorRelayFolder, installRelay } from '#engine/sources/watch/relay.ts';
import { editorEntries } from '#shared/base/editors.ts';
import { code, paragraph } from '#shared/document/blocks.ts';
import { invocationOf } from '../invocation.ts';
import { terminalText } from '../terminal.ts';

function printRelay(_: unknown, command: Command): void {
  const { context, self, finish } = invocationOf(command);
  const path = installRelay(context, editorRelayFolder(context));
  const instructions = [
    code(
      `${self} watch`,
      'Add this path to your editor as an agent. It only works while this command is running:',
    ),
    paragraph(
      'In Neovim and Emacs, this entry replaces your usual Claude agent until you remove it.',
    ),
    ...editorEntries(path).map(({ editor, place, entry }) =>
      code(entry, `${editor}, in ${place}:`),
    ),
  ];
  // The path is the whole of the first line, so that a script can take it.
  finish({ path }, () => `${path}\n\n${terminalText(instructions)}`);
}

export function addRelay(program: Command): void {
  program
    .command('relay')
    .description('print the agent path and the settings that let you watch an editor')
    .action(printRelay);
}
