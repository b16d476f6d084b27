import { Argument, type Command } from 'commander';
import { catalogue, removeRelease, resolveVersion } from '#engine/releases/installs.ts';
import { InputError } from '#shared/base/input.ts';
import { DOWNLOAD, releaseTable } from '#shared/releases/release.ts';
import { invocationOf, whileCancellable, type GlobalOptions } from '../invocation.ts';
import { tell, terminalText } from '../terminal.ts';

const ACTIONS = ['list', 'install', 'remove'] as const;

async function releasesCommand(
  action: (typeof ACTIONS)[number],
  given: string[],
  _: unknown,
  command: Command,
): Promise<void> {
  const { context, perform, finish } = invocationOf(command);
  const versions = await whileCancellable((signal) =>
    Promise.all(given.map((one) => resolveVersion(context, one, signal))),
  );
  if ((action === 'list') !== (versions.length === 0))
    throw new InputError('Name the releases to install or remove. To list releases, name none.');

  for (const version of versions) {
    if (action === 'remove') removeRelease(context, version);
    else (await perform({ kind: 'install', version })).letGo();
  }
  const { releases, problem } = await whileCancellable((signal) => catalogue(context, signal));
  if (problem) tell(problem);
  const shown = releases.filter(({ version }) => action === 'list' || versions.includes(version));
  finish(shown, () => terminalText([releaseTable(shown)]));
}

/** Makes --release stand for --adapter. The release is held until the program ends. */
export async function useRelease(program: Command, command: Command): Promise<void> {
  const { release: [release, ...others] = [], adapter: chosen } = program.opts<GlobalOptions>();
  if (release === undefined || command.name() === 'mend') return;
  if (chosen !== undefined || others.length > 0)
    throw new InputError('Give either one --release or one --adapter.');
  if (!['run', 'watch', 'check', 'probe', 'observe'].includes(command.name()))
    throw new InputError(`--release does not apply to ${command.name()}.`);
  const { adapter, letGo } = await invocationOf(command).perform({
    kind: 'install',
    version: release,
  });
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
