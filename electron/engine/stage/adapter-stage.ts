// The real adapter: on the operator's login, or on a made-up one with the simulator.
import { join } from 'node:path';
import { Stop } from '#shared/reasons.ts';
import { firstFault } from '#shared/run/prerequisites.ts';
import { processPeer } from '../acp/peer.ts';
import { adapterProgram, findAdapter } from '../claude/adapter.ts';
import {
  basicEnvironment,
  configFolder,
  isolateOperator,
  type Isolation,
} from '../claude/environment.ts';
import { checkPrerequisites, withoutAdapter } from '../claude/prerequisites.ts';
import { managedNotices } from '../claude/settings.ts';
import { Transcripts } from '../claude/transcripts.ts';
import { UsageQuery } from '../claude/usage-query.ts';
import { stopOf, type Context } from '../context.ts';
import { REHEARSAL_ACCOUNT, writeMadeUpLogin } from '../simulator/made-up-login.ts';
import type { Answerer } from '../simulator/messages.ts';
import { Simulator } from '../simulator/server.ts';
import { storing } from '../store/database.ts';
import type { Work } from '../store/work.ts';
import { makeScratch, shieldFromSettings, type Scratch } from './scratch.ts';
import type { Stage } from './stage.ts';

export interface StageOrder {
  mode: 'live' | 'rehearsal';
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  candidate: boolean;
  /** How the simulator answers. */
  answer?: Answerer;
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
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    HTTPS_PROXY: simulator,
    HTTP_PROXY: simulator,
    NO_PROXY: '127.0.0.1',
  };
  return {
    env: { ...basicEnvironment(env), ...rehearsal },
    overridden: [],
    setAside: [],
    notices: await managedNotices(config),
  };
}

/** Checks the prerequisites. A stage that fails them is returned too, to show what was found. */
export async function openAdapterStage(
  context: Context,
  work: Work,
  order: StageOrder,
  signal: AbortSignal,
): Promise<Stage> {
  const scratch = makeScratch(context, work);
  const { cwd } = scratch;
  const adapter = findAdapter(context, order.adapter);
  if (!adapter) {
    const connect = (): never => {
      throw new Stop('adapter_missing');
    };
    const prerequisites = withoutAdapter(order.adapter, context.scrubber);
    return { prerequisites, cwd, overridden: [], connect };
  }

  shieldFromSettings(cwd);
  const simulator =
    order.mode === 'rehearsal' ? new Simulator(order.answer ?? (() => 'OK')) : undefined;
  work.defer(() => simulator?.close());
  const isolation = simulator
    ? await isolateRehearsal(context, scratch, await simulator.listen())
    : await isolateOperator(context);
  const { env, overridden } = isolation;
  // The adapter starts seven times, and need not compile its modules each time.
  const NODE_COMPILE_CACHE = join(scratch.root, 'compiled');
  const program = adapterProgram(adapter, { ...env, ...scratch.env, NODE_COMPILE_CACHE }, cwd);

  const usage = new UsageQuery(program, overridden);
  work.defer(() => usage.close());
  const asking = simulator ? undefined : usage.ask(signal);
  const subject = { adapter, program, candidate: order.candidate, isolation };
  const { prerequisites, login } = await checkPrerequisites(context, subject, signal);
  const isReady = !firstFault(prerequisites);
  const before = isReady ? await asking : undefined;
  if (signal.aborted) throw stopOf(signal);

  const stage = { prerequisites, cwd, overridden, connect: () => processPeer(program) };
  if (!isReady) return stage;
  // A wrapper that brings its own login would turn a free rehearsal into a live run.
  if (simulator && login?.email !== REHEARSAL_ACCOUNT.email)
    throw new Stop('rehearsal_not_isolated');
  const projects = login?.projectsDirectory ?? join(configFolder({ ...context, env }), 'projects');
  work.track(projects);
  const plan = before && { before, query: () => usage.ask(signal) };
  return { ...stage, transcripts: new Transcripts(projects, cwd), simulator, plan };
}
