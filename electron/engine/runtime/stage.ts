// The place in which a job's runtimes run: a scratch folder, an environment and, in a rehearsal, a simulator.
import { join } from 'node:path';
import type { Context } from '../context.ts';
import type { Environment } from '../platform/child.ts';
import { REHEARSAL_ACCOUNT, writeMadeUpLogin } from '../simulator/made-up-login.ts';
import { Simulator, type Simulation } from '../simulator/server.ts';
import { storing } from '../store/database.ts';
import type { Resources } from '../store/resources.ts';
import { pastShims } from './adapter.ts';
import { basicEnvironment, isolateOperator, type Isolation } from './environment.ts';
import { makeScratch, shieldFromSettings, type Scratch } from './scratch.ts';
import { managedNotices } from './settings.ts';

export interface Stage {
  mode: 'live' | 'rehearsal';
  context: Context;
  resources: Resources;
  scratch: Scratch;
  isolation: Isolation;
  /** The whole environment of an adapter. */
  env: Environment;
}

async function isolateRehearsal(
  { env }: Context,
  { root }: Scratch,
  simulator: string,
): Promise<Isolation> {
  const home = join(root, 'home');
  const config = join(home, '.claude');
  storing(() => writeMadeUpLogin(config, REHEARSAL_ACCOUNT));
  const rehearsal = {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_BASE_URL: simulator,
    // With another host, the runtime would otherwise send what it sends to a gateway.
    _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: '1',
    HTTPS_PROXY: simulator,
    HTTP_PROXY: simulator,
    NO_PROXY: '127.0.0.1,localhost',
  };
  return {
    env: { ...basicEnvironment(env), ...rehearsal },
    overridden: [],
    setAside: [],
    notices: await managedNotices(config),
  };
}

export async function openStage(
  given: Context,
  resources: Resources,
  mode: Stage['mode'],
  simulation?: Simulation,
): Promise<Stage> {
  const scratch = makeScratch(given, resources);
  const context = await pastShims(given);
  shieldFromSettings(scratch.cwd);
  const simulator = mode === 'rehearsal' ? new Simulator(simulation) : undefined;
  resources.defer(() => simulator?.close());
  const isolation = simulator
    ? await isolateRehearsal(context, scratch, await simulator.listen())
    : await isolateOperator(context);
  // The adapter starts many times, and need not compile its modules each time.
  const env = {
    ...isolation.env,
    ...scratch.env,
    NODE_COMPILE_CACHE: join(scratch.root, 'compiled'),
  };
  return { mode, context, resources, scratch, isolation, env };
}
