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
  return new Option('--candidate', 'spend on versions other than the pinned pair').default(false);
}

export function timeoutOption(): Option {
  return new Option('--timeout <seconds>', 'time limit for a request')
    .argParser(numberFrom(0.1, LIMITS.timeoutSeconds))
    .default(DEFAULTS.timeout_seconds);
}

export function minReuseOption(): Option {
  return new Option('--min-reuse <fraction>', 'the share of the cache that must be read again')
    .argParser(numberFrom(0, 1))
    .default(DEFAULTS.min_reuse);
}

/** For a command that only ever rehearses. */
export function rehearsalOptions(): Option[] {
  return [
    modeOption('it never spends', 'rehearsal').hideHelp(),
    candidateOption().hideHelp(),
    minReuseOption(),
    timeoutOption().default(undefined),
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
      `the model to ask (default: the thread’s, or ${DEFAULT_PROCEDURE.model})`,
    ),
    new Option('--repeat <n>', 'run "reconstructed" n times').argParser(
      numberFrom(1, LIMITS.repeat, true),
    ),
    new Option('--continuation', 'also compare reconstruction with native continuation'),
    new Option('--grow <n>', 'add n queries, each rebuilding the history so far').argParser(
      numberFrom(0, LIMITS.grow, true),
    ),
    new Option('--rebuild-context', 'in those two, also rebuild the context that the runtime adds'),
    new Option(
      '--thread <file>',
      'your own conversation: a thread, a request body or a session file',
    ),
    new Option('--expect <text>', 'the answer to its last question'),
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
      'in a rehearsal, meet each restart with a new day, an edited CLAUDE.md and another git status, and let the model think and call a tool',
    ),
    new Option(
      '--replies <file>',
      'what the simulator answers, as JSON; its tool calls really run',
    ),
    new Option(
      '--runtime-env <name=value>',
      'set a variable for Claude Code, to try a remedy; can be repeated',
    ).argParser(repeated),
    new Option(
      '--max-requests <n>',
      `end the spending after this many model requests (default, live: ${DEFAULT_MAX_REQUESTS})`,
    ).argParser(numberFrom(1, LIMITS.watchRequests, true)),
    new Option(
      '--copy <path>',
      'in a rehearsal, copy this file or folder of your home folder into the client’s; can be repeated',
    ).argParser(repeated),
    new Option(
      '--own-programs',
      'in a rehearsal, also run your own MCP servers, hooks and plugins',
    ),
    new Option(
      '--beside-running-adapter',
      'go on although an adapter is already running in this folder',
    ),
  ];
}
