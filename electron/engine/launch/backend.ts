// What is on the other end of the ACP stream. The modes differ in nothing else.
import { join } from 'node:path';
import { Stop, type Fault } from '#shared/messages/fault.ts';
import type { PlanState } from '#shared/plan-usage/from-runtime.ts';
import { firstFault, type Prerequisites } from '#shared/spending/prerequisites.ts';
import type { Echoes, Peer } from '../client/peer.ts';
import { stopOf } from '../context/context.ts';
import type { Program } from '../platform/child.ts';
import { REHEARSAL_ACCOUNT } from '../simulator/made-up-login.ts';
import { adapterProgram, type Adapter } from '../runtime/adapter.ts';
import { configFolder } from '../runtime/environment.ts';
import { checkPrerequisites, withoutAdapter } from '../runtime/prerequisites.ts';
import type { Stage } from './stage.ts';
import { Transcripts } from '../runtime/transcripts.ts';
import { UsageQuery } from '../runtime/usage-query.ts';

interface Reachable {
  cwd: string;
  /** Variables that each session has to blank. */
  overridden: string[];
}

interface RealAdapter extends Reachable {
  prerequisites: Prerequisites;
  adapter: Adapter;
  program: Program;
  transcripts: Transcripts;
}

export type LiveBackend = RealAdapter & {
  mode: 'live';
  planBefore: PlanState;
  askPlan: () => Promise<PlanState>;
};
export type AdapterBackend = LiveBackend | (RealAdapter & { mode: 'rehearsal' });
export type ReplayBackend = Reachable & { mode: 'replay'; connect: (echoes?: Echoes) => Peer };
export type Backend = AdapterBackend | ReplayBackend;

export interface AdapterChoice {
  mode: 'live' | 'rehearsal';
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  candidate: boolean;
}

export interface Blocked {
  mode: 'blocked';
  prerequisites: Prerequisites;
  fault: Fault;
}

/** Checks the prerequisites. If they fail, the result shows what was found. */
export async function openBackend(
  stage: Stage,
  adapter: Adapter | null,
  choice: AdapterChoice,
  signal: AbortSignal,
): Promise<AdapterBackend | Blocked> {
  const {
    mode,
    context,
    resources,
    isolation,
    scratch: { cwd },
  } = stage;
  if (!adapter) {
    const prerequisites = withoutAdapter(choice.adapter, context.scrubber);
    return {
      mode: 'blocked',
      prerequisites,
      fault: firstFault(prerequisites) ?? { code: 'adapter_missing' },
    };
  }
  const { env, overridden } = isolation;
  const program = adapterProgram(adapter, stage.env, cwd);
  const usage = new UsageQuery(program, overridden);
  resources.defer(() => usage.close());
  const asking = mode === 'live' ? usage.ask(signal) : undefined;
  // The pin guards spending only.
  const subject = {
    adapter,
    program,
    candidate: choice.candidate || mode === 'rehearsal',
    isRehearsal: mode === 'rehearsal',
    isolation,
  };
  const { prerequisites, login } = await checkPrerequisites(context, subject, signal);
  const fault = firstFault(prerequisites);
  const planBefore = fault ? undefined : await asking;
  if (signal.aborted) throw stopOf(signal);
  if (fault) return { mode: 'blocked', prerequisites, fault };
  // A wrapper that brings its own login would turn a free rehearsal into a live run.
  if (mode === 'rehearsal' && login && login.email !== REHEARSAL_ACCOUNT.email)
    throw new Stop(
      'rehearsal_not_isolated',
      'The adapter used a login of its own, and not the rehearsal’s made-up one',
    );

  const projects = login?.projectsDirectory ?? join(configFolder({ ...context, env }), 'projects');
  resources.track(projects);
  const real = {
    prerequisites,
    adapter,
    program,
    transcripts: new Transcripts(projects, cwd),
    cwd,
    overridden,
  };
  return planBefore
    ? { ...real, mode: 'live', planBefore, askPlan: () => usage.ask(signal) }
    : { ...real, mode: 'rehearsal' };
}
