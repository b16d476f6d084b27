import { Argument, type Command } from 'commander';
import { catalogue, holdRelease, parseVersion, removeRelease } from '#engine/releases/installs.ts';
import { InputError } from '#shared/input.ts';
import { DOWNLOAD, releaseTable } from '#shared/releases/release.ts';
import { cancelOnSignals, invocationOf } from '../invocation.ts';
import { paragraphs, tell, tellOnce, textTable } from '../terminal.ts';

const ACTIONS = ['list', 'install', 'remove'] as const;

async function releasesCommand(
  action: (typeof ACTIONS)[number],
  given: string[],
  _: unknown,
  command: Command,
): Promise<void> {
  const { context, finish } = invocationOf(command);
  const versions = given.map(parseVersion);
  if ((action === 'list') !== (versions.length === 0))
    throw new InputError('Name releases to install or remove, and none to list them.');
  const control = { signal: cancelOnSignals(), onActivity: tellOnce() };
  for (const version of versions) {
    if (action === 'remove') await removeRelease(context, version);
    else (await holdRelease(context, version, control)).letGo();
  }
  const { releases, problem } = await catalogue(context, control.signal);
  if (problem) tell(problem);
  const shown = releases.filter(({ version }) => action === 'list' || versions.includes(version));
  finish(shown, paragraphs(textTable(releaseTable(shown))));
}

/** Makes --release stand for --adapter. The release is held until the program ends. */
export async function useRelease(program: Command, command: Command): Promise<void> {
  const { release } = program.opts<{ release?: string }>();
  if (release === undefined) return;
  if (!['run', 'watch', 'check', 'probe', 'observe'].includes(command.name()))
    throw new InputError(`--release does not apply to ${command.name()}.`);
  const control = { signal: new AbortController().signal, onActivity: tellOnce() };
  const { adapter, letGo } = await holdRelease(
    invocationOf(command).context,
    parseVersion(release),
    control,
  );
  process.on('exit', letGo);
  program.setOptionValue('adapter', adapter);
}

export function addReleases(program: Command): void {
  program
    .command('releases')
    .description('list, install or remove releases of the adapter')
    .addArgument(new Argument('[action]').choices(ACTIONS).default('list'))
    .argument('[version...]')
    .addHelpText('after', `\n${DOWNLOAD}`)
    .action(releasesCommand);
}
