import { Command, CommanderError } from 'commander';
import { Stop, verdictOf } from '#shared/messages/fault.ts';
import { InputError } from '#shared/base/input.ts';
import { toJson } from '#shared/base/text.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { addCommands } from './commands.ts';
import { EXIT, type GlobalOptions } from './invocation.ts';
import { repeated } from './options.ts';
import { tell } from './terminal.ts';

const QUESTIONS = `What do you want to know? All of these are free.

  Does my client hit the cache? If not, why?      acp-qualify watch -- sh scenario.sh
  What fixes its cache misses?                    acp-qualify mend -- sh scenario.sh
  Where did my allowance go?                      acp-qualify audit
  Does this adapter write and reuse the cache?    acp-qualify run --mode rehearsal
  Which release broke the cache?                  acp-qualify bisect 0.76.0 latest -- CMD
  Did a past conversation miss the cache?         acp-qualify import session.jsonl
`;

const EPILOGUE = `
More examples:
  acp-qualify run --mode live --credits off   send three requests on your plan
  acp-qualify export last --format md         export the newest run, for a pull request
  acp-qualify observe usage.txt               record a paste of Settings > Usage
  acp-qualify probe --yes -- opencode acp     see what token usage an agent reports

Exit codes:
  0 passed or done   1 failed or regressed   2 wrong arguments or input
  3 inconclusive or not comparable   4 blocked   130 cancelled`;

const program = new Command(packageJson.name)
  .description(packageJson.description)
  .version(packageJson.version)
  .option('--json', 'print one JSON value on standard output')
  .option(
    '--data-dir <dir>',
    'the folder that stores your runs (default: the same as the desktop app’s)',
  )
  .option('--adapter <path>', 'the path of the claude-agent-acp to use, instead of the one on PATH')
  .option(
    '--release <version>',
    'use this published release of the adapter, and install it if needed',
    repeated,
  )
  .hook('preAction', async (root, command) => {
    if (!root.opts<GlobalOptions>().release) return;
    const { useRelease } = await import('./commands/releases.ts');
    await useRelease(root, command);
  })
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('before', QUESTIONS)
  .addHelpText('after', EPILOGUE)
  .exitOverride();

function fail(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.passed;
  if (!(error instanceof CommanderError || error instanceof InputError || error instanceof Stop)) {
    throw error;
  }
  const code = error instanceof Stop ? error.fault.code : 'bad_input';
  // Commander has printed its own message.
  if (!(error instanceof CommanderError)) tell(`error: ${error.message}`);
  if (program.opts<GlobalOptions>().json) {
    process.stdout.write(toJson({ error: { code, message: error.message } }));
  }
  if (code === 'npm_failed') return EXIT.blocked;
  return error instanceof Stop && verdictOf(error.fault) === 'cancelled'
    ? EXIT.cancelled
    : EXIT.badInput;
}

// A closed pipe or terminal must not end the program before it has cleaned up.
process.stderr.on('error', () => {});
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE' || process.stdout.isTTY) return;
  tell(`error: Standard output cannot be written: ${message}`);
  process.exitCode = EXIT.badInput;
});

addCommands(program, process.argv.slice(2))
  .then(() => program.parseAsync())
  .catch((error: unknown) => {
    process.exitCode = fail(error);
  });
