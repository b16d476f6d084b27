import type { Command } from 'commander';
import { editorRelayFolder, installRelay } from '#engine/sources/watch/relay.ts';
import { editorEntries } from '#shared/base/editors.ts';
import { invocationOf } from '../invocation.ts';
import { paragraphs, styled } from '../terminal.ts';

function printRelay(_: unknown, command: Command): void {
  const { context, self, finish } = invocationOf(command);
  const path = installRelay(context, editorRelayFolder(context));
  const entries = editorEntries(path).map(
    ({ editor, place, entry }) => `${styled('bold', editor)}, in ${place}:\n  ${entry}`,
  );
  finish(
    { path },
    paragraphs(
      path,
      `Give your editor this as an agent. It runs only while a watch is on: ${self} watch\nIn Neovim and Emacs it takes the place of your usual Claude agent until you remove it.`,
      ...entries,
    ),
  );
}

export function addRelay(program: Command): void {
  program
    .command('relay')
    .description('print the path that an editor needs to be watched, and each editor’s entry')
    .action(printRelay);
}
