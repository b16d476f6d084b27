import { copyFile, mkdir, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configFolder } from '../../../runtime/environment.ts';
import type { Stage } from '../../../launch/stage.ts';
import { projectFolderName } from '../../../runtime/transcripts.ts';
import type { RelayCall } from '../relay.ts';

function modifiedAt(path: string): Promise<number> {
  return stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
}

/** An editor, or a client that names its own folder, keeps its transcripts outside the rehearsal. Gives the copy's path. */
export async function bringTranscript(
  { context, env }: Stage,
  sessionId: string,
  cwd: string,
  call: RelayCall,
): Promise<string> {
  const file = join(
    'projects',
    projectFolderName(await realpath(cwd).catch(() => cwd)),
    `${encodeURIComponent(sessionId)}.jsonl`,
  );
  const copy = join(env.CLAUDE_CONFIG_DIR ?? '', file);
  for (const folder of [
    call.env.CLAUDE_CONFIG_DIR,
    configFolder(context),
    join(context.home, '.claude'),
  ]) {
    if (!folder || (await modifiedAt(join(folder, file))) <= (await modifiedAt(copy))) continue;
    await mkdir(dirname(copy), { recursive: true });
    await copyFile(join(folder, file), copy);
  }
  return copy;
}
