// Options that more than one command takes. Each gets its own, as a command changes them.
import { InvalidArgumentError, Option } from 'commander';
import { DEFAULTS, DEFAULT_MAX_REQUESTS } from '#shared/base/defaults.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import type { Mode } from '#shared/run/modes.ts';

export function numberFrom(least: number, most: number, whole = false): (text: string) => number {
  return (text) => {
    const number = text.trim() ? Number(text.replace(',', '.')) : NaN;
    if (number >= least && number <= most && (!whole || Number.isInteger(number))) return number;
    const kind = whole ? 'a whole number' : 'a number';
    throw new InvalidArgumentError(`It must be ${kind} from ${least} to ${most}.`);
  };
}

export function modeOption(description: string, byDefault: Mode, ...others: Mode[]): Option {
  return new Option('--mode <mode>', description)
    .choices([byDefault, ...others])
    .default(byDefault);
}

export function candidateOption(): Option {
  return new Option(
    '--candidate',
    'allow a live run on versions of the adapter and Claude Code other than the pinned ones that ACP Qualify targets',
  ).default(false);
}

export function timeoutOption(help = 'time limit for each request'): Option {
  return new Option('--timeout <seconds>', help)
    .argParser(numberFrom(0.1, LIMITS.timeoutSeconds))
    .default(DEFAULTS.timeout_seconds);
}

export function minReuseOption(): Option {
  return new Option(
    '--min-reuse <fraction>',
    'the share of its reusable tokens that a request must read from the cache to count as a hit',
  )
    .argParser(numberFrom(0, 1))
    .default(DEFAULTS.min_reuse);
}

/** For a command that only ever rehearses. */
export function rehearsalOptions(): Option[] {
  return [
    modeOption('this command never spends anything', 'rehearsal').hideHelp(),
    candidateOption().hideHelp(),
    minReuseOption(),
    timeoutOption('time limit for each request, or for each run of a client').default(undefined),
  ];
}

export function repeated(one: string, earlier: string[] = []): string[] {
  return [...earlier, one];
}

export interface ProcedureFlags {
  model?: string;
  repeat?: number;
  grow?: number;
  continuation?: boolean;
  rebuildContext?: boolean;
  thread?: string;
  expect?: string;
}

export function procedureOptions(): Option[] {
  return [
    new Option(
      '--model <id>',
      `the model to use (default: the thread’s, or ${DEFAULT_PROCEDURE.model})`,
    ),
    new Option('--repeat <n>', 'run "reconstructed" n times').argParser(
      numberFrom(1, LIMITS.repeat, true),
    ),
    new Option(
      '--continuation',
      'also compare rebuilding a session with resuming Claude Code’s own',
    ),
    new Option(
      '--grow <n>',
      'add n more prompts, each in a session that is rebuilt from the history so far',
    ).argParser(numberFrom(0, LIMITS.grow, true)),
    new Option(
      '--rebuild-context',
      'with --continuation or --grow, also rebuild the context that Claude Code adds',
    ),
    new Option(
      '--thread <file>',
      'use your own conversation: a thread file, an API request body or a session file',
    ),
    new Option('--expect <text>', 'the expected answer to the thread’s last question'),
  ];
}

export interface ClientFlags {
  replies?: string;
  runtimeEnv?: string[];
  maxRequests?: number;
  copy?: string[];
  ownPrograms?: boolean;
  stress?: boolean;
  besideRunningAdapter?: boolean;
}

export function clientOptions(): Option[] {
  return [
    new Option(
      '--stress',
      'stress-test a rehearsal: change the date, CLAUDE.md and the git status at each restart, and make the model think and call a tool',
    ),
    new Option(
      '--replies <file>',
      'a JSON file of scripted replies for the simulator; its tool calls run for real',
    ),
    new Option(
      '--runtime-env <name=value>',
      'set an environment variable for Claude Code, to try a fix; can be repeated',
    ).argParser(repeated),
    new Option(
      '--max-requests <n>',
      `stop after this many model requests (default: ${DEFAULT_MAX_REQUESTS} in a live watch, and no limit in a rehearsal)`,
    ).argParser(numberFrom(1, LIMITS.watchRequests, true)),
    new Option(
      '--copy <path>',
      'copy this file or folder from your home folder into the rehearsal’s; can be repeated',
    ).argParser(repeated),
    new Option(
      '--own-programs',
      'in a rehearsal, also run your own MCP servers, hooks and plugins',
    ),
    new Option(
      '--beside-running-adapter',
      'continue even though another adapter is running in this folder',
    ),
  ];
}
