// What is on the other end of the ACP stream. The modes differ in nothing else.
import { join } from 'node:path';
import { Stop, throwIfFault, type Fault } from '#shared/fault.ts';
import type { CreditsSwitch, PlanState } from '#shared/plan-usage/from-runtime.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { creditsFault } from '#shared/spending/payer.ts';
import { firstFault, type Prerequisites } from '#shared/spending/prerequisites.ts';
import { processPeer, type Echoes, type Peer } from '../client/peer.ts';
import { stopOf, type Context } from '../context.ts';
import type { Program } from '../process/child.ts';
import { REHEARSAL_ACCOUNT, writeMadeUpLogin } from '../simulator/made-up-login.ts';
import { Simulator, type Simulation } from '../simulator/server.ts';
import { storing } from '../store/database.ts';
import type { Resources } from '../store/resources.ts';
import { adapterProgram, findAdapter, pastShims, type Adapter } from './adapter.ts';
import { basicEnvironment, configFolder, isolateOperator, type Isolation } from './environment.ts';
import { checkPrerequisites, withoutAdapter } from './prerequisites.ts';
import { makeScratch, shieldFromSettings, type Scratch } from './scratch.ts';
import { managedNotices } from './settings.ts';
import { Transcripts } from './transcripts.ts';
import { UsageQuery } from './usage-query.ts';

interface Reachable {
  cwd: string;
  /** Variables that each session has to blank. */
  overridden: string[];
  connect: (echoes?: Echoes) => Peer;
}

interface RealAdapter extends Reachable {
  prerequisites: Prerequisites;
  adapter: Adapter;
  program: Program;
  scratch: Scratch;
  transcripts: Transcripts;
}

export type LiveBackend = RealAdapter & {
  mode: 'live';
  planBefore: PlanState;
  askPlan: () => Promise<PlanState>;
};
export type AdapterBackend = LiveBackend | (RealAdapter & { mode: 'rehearsal' });
export type ReplayBackend = Reachable & { mode: 'replay' };
export type Backend = AdapterBackend | ReplayBackend;

export interface AdapterChoice {
  mode: 'live' | 'rehearsal';
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  candidate: boolean;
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

/** Checks the prerequisites. If they fail, the result shows what was found. */
export async function openBackend(
  given: Context,
  resources: Resources,
  choice: AdapterChoice,
  signal: AbortSignal,
  simulation?: Simulation,
): Promise<AdapterBackend | { mode: 'blocked'; prerequisites: Prerequisites; fault: Fault }> {
  const scratch = makeScratch(given, resources);
  const { cwd } = scratch;
  const found = findAdapter(given, choice.adapter);
  if (!found) {
    const prerequisites = withoutAdapter(choice.adapter, given.scrubber);
    return {
      mode: 'blocked',
      prerequisites,
      fault: firstFault(prerequisites) ?? { code: 'adapter_missing' },
    };
  }
  const { context, adapter } = await pastShims(given, found);
  shieldFromSettings(cwd);

  const simulator = choice.mode === 'rehearsal' ? new Simulator(simulation) : undefined;
  resources.defer(() => simulator?.close());
  const isolation = simulator
    ? await isolateRehearsal(context, scratch, await simulator.listen())
    : await isolateOperator(context);
  const { env, overridden } = isolation;
  // The adapter starts many times, and need not compile its modules each time.
  const NODE_COMPILE_CACHE = join(scratch.root, 'compiled');
  const program = adapterProgram(adapter, { ...env, ...scratch.env, NODE_COMPILE_CACHE }, cwd);

  const usage = new UsageQuery(program, overridden);
  resources.defer(() => usage.close());
  const asking = simulator ? undefined : usage.ask(signal);
  const subject = { adapter, program, candidate: choice.candidate, isolation };
  const { prerequisites, login } = await checkPrerequisites(context, subject, signal);
  const fault = firstFault(prerequisites);
  const planBefore = fault ? undefined : await asking;
  if (signal.aborted) throw stopOf(signal);
  if (fault) return { mode: 'blocked', prerequisites, fault };
  // A wrapper that brings its own login would turn a free rehearsal into a live run.
  if (simulator && login?.email !== REHEARSAL_ACCOUNT.email)
    throw new Stop('rehearsal_not_isolated');

  const projects = login?.projectsDirectory ?? join(configFolder({ ...context, env }), 'projects');
  resources.track(projects);
  const transcripts = new Transcripts(projects, cwd);
  const real = {
    prerequisites,
    adapter,
    program,
    scratch,
    transcripts,
    cwd,
    overridden,
    connect: (echoes?: Echoes) => processPeer(program, echoes),
  };
  return planBefore
    ? { ...real, mode: 'live', planBefore, askPlan: () => usage.ask(signal) }
    : { ...real, mode: 'rehearsal' };
}

/** As `openBackend`, for work that is about to send prompts: it throws unless all is agreed and ready. */
export async function openForPrompts(
  context: Context,
  resources: Resources,
  choice: AdapterChoice & Consent,
  signal: AbortSignal,
  simulation: Simulation,
  onChecked: (prerequisites: Prerequisites, credits: CreditsSwitch) => void,
): Promise<AdapterBackend> {
  if (choice.mode === 'live') {
    if (choice.credits === null) throw new Stop('credits_unconfirmed');
    resources.claimSpending();
  }
  const backend = await openBackend(context, resources, choice, signal, simulation);
  const credits = backend.mode === 'live' ? backend.planBefore.credits : 'unknown';
  onChecked(backend.prerequisites, credits);
  if (backend.mode === 'blocked') throw new Stop(backend.fault.code, backend.fault.detail);
  throwIfFault(creditsFault(choice, credits));
  return backend;
}
