// Options that more than one command takes. Each gets its own, as a command changes them.
import { InvalidArgumentError, Option } from 'commander';
import { DEFAULTS } from '#shared/defaults.ts';
import { LIMITS } from '#shared/limits.ts';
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
  return new Option('--candidate', 'accept versions other than the pinned pair').default(false);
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
