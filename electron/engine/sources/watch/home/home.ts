// The home folder of a rehearsed watch. It holds only copies, so nothing in it leads to the user's.
import { join } from 'node:path';
import { Stop } from '#shared/messages/fault.ts';
import { plural } from '#shared/base/figures.ts';
import { messageOf } from '#shared/base/input.ts';
import type { Notice } from '#shared/messages/warnings.ts';
import type { Stage } from '../../../launch/stage.ts';
import { copyClaudeFiles, type ClaudeSetup } from './claude-files.ts';
import { writeCopy, type ChosenCopy } from './copy.ts';
import { copyToolFiles } from './tools.ts';

/** The notice says what the rehearsal had, and names none of the user's own paths. */
export async function fillHome(
  stage: Stage,
  copies: ChosenCopy[],
  setup: ClaudeSetup,
): Promise<Notice> {
  try {
    await copyToolFiles(stage);
    for (const { place, entries } of copies)
      await writeCopy(entries, join(stage.scratch.home, place));
    // These come last, so that no chosen copy can replace the settings that isolate Claude Code.
    const sentences = await copyClaudeFiles(stage, setup);
    if (copies.length > 0)
      sentences.push(
        `You copied ${plural(copies.length, 'path')} into the rehearsal’s home folder.`,
      );
    return { code: 'rehearsal_settings', message: sentences.join(' ') };
  } catch (error) {
    throw new Stop(
      'store_unwritable',
      `The rehearsal’s home folder could not be filled: ${messageOf(error)}`,
    );
  }
}
