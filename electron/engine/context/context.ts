import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { Stop, type Fault } from '#shared/messages/fault.ts';
import { messageOf } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { Scrubber, secretsAmong } from '#shared/base/scrub.ts';
import type { Environment } from '../platform/system.ts';
import { Store } from '../store/store.ts';

/** What the engine needs from the front that runs it. */
export interface Context {
  /** The operator's own environment. No Claude Code process gets it unfiltered. */
  env: Environment;
  home: string;
  /** The folder of this program's package.json. */
  packageRoot: string;
  /** Where releases of the adapter are installed. */
  releasesDir: string;
  store: Store;
  scrubber: Scrubber;
}

export interface Settings {
  env: Environment;
  packageRoot: string;
  dataDir?: string;
}

export function createContext({ env, packageRoot, dataDir }: Settings): Context {
  const home = env.HOME ?? homedir();
  const scrubber = new Scrubber();
  scrubber.learn(home, '~');
  // As in the names of Claude Code's project folders. A short one, such as -root, is a common word.
  const dashed = home.replace(/[^a-zA-Z0-9]/g, '-');
  if (dashed.lastIndexOf('-') > 0) scrubber.learn(dashed, '-~');
  for (const secret of secretsAmong(env)) scrubber.learn(secret, '[token]');
  const { data, cache } = envPaths('acp-qualify', { suffix: '' });
  const store = new Store(dataDir ?? data, home);
  return { env, home, packageRoot, releasesDir: join(cache, 'releases'), store, scrubber };
}

/** Why work ended, in a form that may be stored. */
export function faultOf(error: unknown, scrubber: Scrubber): Fault {
  const { code, detail, advice }: Fault =
    error instanceof Stop ? error.fault : { code: 'internal_error', detail: messageOf(error) };
  return {
    code,
    ...(detail && { detail: scrubber.head(detail, LIMITS.errorCharacters) }),
    ...(advice && { advice }),
  };
}

/** Work is cancelled by aborting its signal with a `Stop`; a plain abort means the operator did. */
export function stopOf(signal: AbortSignal): Stop {
  return signal.reason instanceof Stop ? signal.reason : new Stop('cancelled');
}
