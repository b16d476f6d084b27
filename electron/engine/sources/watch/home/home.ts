// The home folder of a rehearsed watch. It holds only copies, so nothing in it leads to the user's.
import { join } from 'node:path';
import { Stop } from '#shared/messages/fault.ts';
import { messageOf } from '#shared/base/input.ts';
import type { Warning } from '#shared/messages/warnings.ts';
import type { Stage } from '../../../launch/stage.ts';
import { copyClaudeFiles, type ClaudeSetup } from './claude-files.ts';
import { writeCopy, type ChosenCopy } from './copy.ts';
import { copyToolFiles } from './tools.ts';

/** The warning says what the rehearsal had, and names none of the user's own paths. */
export async function fillHome(
  stage: Stage,
  copies: ChosenCopy[],
  setup: ClaudeSetup,
): Promise<Warning> {
  try {
    await copyToolFiles(stage);
    for (const { place, entries } of copies)
      await writeCopy(entries, join(stage.scratch.home, place));
    // These come last, so that no chosen copy can replace the settings that isolate Claude Code.
    const found = await copyClaudeFiles(stage, setup);
    return { code: 'rehearsal_settings', ...found, copied_paths: copies.length };
  } catch (error) {
    throw new Stop(
      'store_unwritable',
      `The rehearsal’s home folder could not be prepared: ${messageOf(error)}`,
    );
  }
}
