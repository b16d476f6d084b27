// The place in which a job's runtimes run: a scratch folder, an environment and, in a rehearsal, a simulator.
import { join } from 'node:path';
import type { Context } from '../context/context.ts';
import type { Counted, Rehearsed } from '../guard/orders.ts';
import type { Environment } from '../platform/system.ts';
import { realPathOf } from '../platform/paths.ts';
import { REHEARSAL_ACCOUNT, writeMadeUpLogin } from '../simulator/made-up-login.ts';
import { Simulator, type Simulation } from '../simulator/server.ts';
import { storing } from '../store/database.ts';
import type { Resources } from '../store/resources.ts';
import { pastShims } from '../runtime/adapter.ts';
import {
  basicEnvironment,
  configFolder,
  isolateOperator,
  type Isolation,
} from '../runtime/environment.ts';
import { makeScratch, shieldFromSettings, type Scratch } from '../runtime/scratch.ts';
import { managedWarnings, readManagedSettings } from '../runtime/settings.ts';

export interface Stage {
  mode: 'live' | 'rehearsal';
  context: Context;
  resources: Resources;
  scratch: Scratch;
  isolation: Isolation;
  /** The whole environment of an adapter. */
  env: Environment;
  /** What the guard demands of each Claude Code. */
  rule: Counted | Rehearsed;
  simulator: Simulator | undefined;
}

const LOOPBACK = '127.0.0.1,localhost';

async function isolateRehearsal(
  { env, scrubber }: Context,
  { home }: Scratch,
  simulator: string,
): Promise<Isolation> {
  const config = join(home, '.claude');
  storing(() => writeMadeUpLogin(config, REHEARSAL_ACCOUNT));
  const rehearsal = {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_BASE_URL: simulator,
    // With another host, the runtime would otherwise send what it sends to a gateway.
    _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: '1',
    // Claude Code prefers the lower-case names, and other programs know only the upper-case ones.
    https_proxy: simulator,
    http_proxy: simulator,
    no_proxy: LOOPBACK,
    HTTPS_PROXY: simulator,
    HTTP_PROXY: simulator,
    NO_PROXY: LOOPBACK,
  };
  const managed = await readManagedSettings(config);
  return {
    env: { ...basicEnvironment(env), ...rehearsal },
    overridden: [],
    setAside: [],
    managed,
    warnings: managedWarnings(managed, scrubber),
  };
}

function ruleFor(
  context: Context,
  { root }: Scratch,
  { managed }: Isolation,
  simulator?: string,
): Stage['rule'] {
  if (!simulator) return { kind: 'counted', logsFolder: join(root, 'requests') };
  return {
    kind: 'rehearsed',
    simulator,
    scratch: root,
    usersFolders: [context.home, configFolder(context)].map(realPathOf),
    managed: Object.assign({}, ...managed.map(({ env }) => env)),
  };
}

export async function openStage(
  given: Context,
  resources: Resources,
  mode: Stage['mode'],
  simulation?: Simulation,
): Promise<Stage> {
  const scratch = makeScratch(given, resources);
  given.scrubber.learn(scratch.home, '~');
  const context = await pastShims(given);
  shieldFromSettings(scratch.cwd);
  const simulator = mode === 'rehearsal' ? new Simulator(simulation) : undefined;
  resources.defer(() => simulator?.close());
  const address = await simulator?.listen();
  const isolation = address
    ? await isolateRehearsal(context, scratch, address)
    : await isolateOperator(context);
  // The adapter starts many times, and need not compile its modules each time.
  const env = {
    ...isolation.env,
    ...scratch.env,
    NODE_COMPILE_CACHE: join(scratch.root, 'compiled'),
  };
  const rule = ruleFor(context, scratch, isolation, address);
  return { mode, context, resources, scratch, isolation, env, rule, simulator };
}
