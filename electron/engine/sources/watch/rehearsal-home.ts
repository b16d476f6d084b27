// A rehearsal has a throwaway home, so some of what shapes a real prompt is missing from it.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { keysOf } from '#shared/collections.ts';
import type { Notice } from '#shared/schemas.ts';
import type { Context } from '../../context.ts';
import { configFolder, globalSettingsPath } from '../../runtime/environment.ts';
import { readSettings } from '../../runtime/settings.ts';
import { projectFolderName } from '../../runtime/transcripts.ts';
import { fieldsOf, type Fields } from './isolation.ts';
import type { RelayCall } from './relay.ts';

const PROJECT_FILES = {
  project: ['CLAUDE.md', '.claude/CLAUDE.md', '.claude/settings.json', '.mcp.json'],
  local: ['CLAUDE.local.md', '.claude/settings.local.json'],
};
const OWN_FILES = ['settings.json', 'CLAUDE.md', 'skills', 'agents', 'plugins'];

function modifiedAt(path: string): Promise<number> {
  return stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
}

export class RehearsalHome {
  readonly #context: Context;
  /** The rehearsal's own Claude Code folder. */
  readonly #config: string;
  readonly #seen = new Set<string>();

  constructor(context: Context, config: string) {
    this.#context = context;
    this.#config = config;
  }

  async noteSession(params: Fields, call: RelayCall): Promise<void> {
    const cwd = typeof params.cwd === 'string' ? params.cwd : call.cwd;
    const options = fieldsOf(fieldsOf(fieldsOf(params._meta).claudeCode).options);
    const sources: unknown[] = Array.isArray(options.settingSources)
      ? options.settingSources
      : keysOf(PROJECT_FILES);
    const files = keysOf(PROJECT_FILES).flatMap((source) =>
      sources.includes(source) ? PROJECT_FILES[source] : [],
    );
    for (const file of files.filter((one) => existsSync(join(cwd, one))))
      this.#seen.add(`the project’s ${file}`);
    if (
      [params.mcpServers, options.mcpServers].some(
        (servers) => Object.keys(fieldsOf(servers)).length > 0,
      )
    ) {
      this.#seen.add('the client’s MCP servers, if they run on this machine');
    }
    if (typeof params.sessionId === 'string')
      await this.#bringTranscript(params.sessionId, cwd, call);
  }

  async notice(): Promise<Notice> {
    const { mcpServers } = await readSettings(globalSettingsPath(this.#context));
    const own = [
      ...OWN_FILES.filter((name) => existsSync(join(configFolder(this.#context), name))),
      ...(Object.keys(mcpServers ?? {}).length > 0 ? ['MCP servers'] : []),
    ];
    const saw =
      this.#seen.size > 0
        ? `saw ${[...this.#seen].join(', ')}`
        : 'found no CLAUDE.md, settings or MCP servers in the project';
    const missed =
      own.length > 0
        ? `It did not see the operator’s own ${own.join(', ')}, which shape real prompts.`
        : 'The operator has no settings, CLAUDE.md or MCP servers of their own for it to miss.';
    return { code: 'rehearsal_settings', message: `The rehearsal ${saw}. ${missed}` };
  }

  /** An editor, or a client that names its own folder, keeps its transcripts outside the rehearsal. */
  async #bringTranscript(sessionId: string, cwd: string, { env }: RelayCall): Promise<void> {
    const file = join(
      'projects',
      projectFolderName(await realpath(cwd).catch(() => cwd)),
      `${encodeURIComponent(sessionId)}.jsonl`,
    );
    const copy = join(this.#config, file);
    for (const folder of [
      env.CLAUDE_CONFIG_DIR,
      configFolder(this.#context),
      join(this.#context.home, '.claude'),
    ]) {
      if (!folder || (await modifiedAt(join(folder, file))) <= (await modifiedAt(copy))) continue;
      await mkdir(dirname(copy), { recursive: true });
      await copyFile(join(folder, file), copy);
    }
  }
}
