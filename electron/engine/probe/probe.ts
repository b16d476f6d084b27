// Finds out what an agent reports about its token usage, by asking it two small things.
import { CREDITS_UNKNOWN } from '#shared/run/spend.ts';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GivenAgent } from '#shared/agents/descriptor.ts';
import { PROBE_PROMPTS, agentReport, type Agent, type AgentReport } from '#shared/agents/probe.ts';
import { Stop, throwIfFault } from '#shared/reasons.ts';
import { DEFAULT_PLAN } from '#shared/run/modes.ts';
import type { Consent } from '#shared/run/options.ts';
import { creditsFault } from '#shared/run/payer.ts';
import { firstFault } from '#shared/run/prerequisites.ts';
import { PROBE_META, sessionMeta } from '#shared/run/session-options.ts';
import { ACKNOWLEDGE } from '#shared/run/thread.ts';
import { newSession } from '#shared/usage/session.ts';
import { converse, type Guard, type Script } from '../acp/conversation.ts';
import { Intake } from '../acp/intake.ts';
import { processPeer, type Peer } from '../acp/peer.ts';
import { Autosave } from '../autosave.ts';
import { configFolder } from '../claude/environment.ts';
import { spendGuard } from '../claude/guard.ts';
import { faultOf, type Context } from '../context.ts';
import { randomId } from '../digest.ts';
import { openAdapterStage, type StageOrder } from '../stage/adapter-stage.ts';
import { makeScratch } from '../stage/scratch.ts';
import { BUILT_IN, agentKey } from '../store/agents.ts';
import type { Work } from '../store/work.ts';
import { storableAgent } from './descriptors.ts';

/** Some agents send their figures just after the prompt's response. */
const LATE_REPORT_MS = 300;

const COUNT = 'One two three four five six seven eight nine ten eleven twelve';

/** Any agent, as the operator described it. */
interface OwnAgent {
  descriptor: GivenAgent;
  /** Whether the descriptor's capability, even an absent one, replaces the stored one. */
  isDeclared: boolean;
}

/** The built-in descriptor, which is probed as a run is made. */
interface Claude extends Omit<StageOrder, 'answer'> {
  consent: Consent;
  /** Is told before the first prompt. */
  onWarning?: (message: string) => void;
}

export interface ProbeOrder {
  subject: OwnAgent | Claude;
  /** The operator knows that the prompts may cost something. */
  agreed: boolean;
  timeoutSeconds: number;
}

interface Opened extends Pick<Script, 'cwd' | 'meta'> {
  peer: Peer;
  guard: Guard;
}

function openOwnAgent(context: Context, work: Work, { descriptor }: OwnAgent): Opened {
  const { cwd, env } = makeScratch(context, work);
  // If it is Claude Code underneath, this is where it leaves a transcript.
  work.track(join(configFolder(context), 'projects'));
  const peer = processPeer({
    ...descriptor,
    env: { ...context.env, ...env, ...descriptor.env },
    cwd,
  });
  return {
    peer,
    cwd,
    meta: PROBE_META,
    guard: { beforePrompt: () => null, onMessage: () => null },
  };
}

async function openClaude(
  context: Context,
  work: Work,
  order: Claude,
  result: NonNullable<Agent['probe']>,
  signal: AbortSignal,
): Promise<Opened> {
  const { consent, mode } = order;
  if (mode === 'live' && consent.credits === null) throw new Stop('credits_unconfirmed');
  if (mode === 'live') work.claimSpending();
  const answer = (_: string, question: string): string => (question === ACKNOWLEDGE ? 'OK' : COUNT);
  const stage = await openAdapterStage(context, work, { ...order, answer }, signal);
  const { prerequisites, plan, cwd, overridden } = stage;
  Object.assign(result, { adapter: prerequisites.adapter, credits: consent.credits });
  if (plan?.before.credits === 'unknown') order.onWarning?.(CREDITS_UNKNOWN);
  throwIfFault(
    firstFault(prerequisites) ?? creditsFault(consent, plan?.before.credits ?? 'unknown'),
  );

  const systemPrompt = 'Answer as briefly as you can.';
  const meta = sessionMeta({
    model: DEFAULT_PLAN.model,
    policy: 'runtime',
    systemPrompt,
    overridden,
  });
  const guard = spendGuard(result.session, consent, prerequisites.set_aside);
  return { peer: stage.connect(), cwd, meta, guard };
}

export async function probe(
  context: Context,
  { subject, agreed, timeoutSeconds }: ProbeOrder,
  signal: AbortSignal,
): Promise<AgentReport> {
  const { store, scrubber } = context;
  const isOwn = 'descriptor' in subject;
  const session = newSession();
  const rehearsal = !isOwn && subject.mode === 'rehearsal';
  const result: NonNullable<Agent['probe']> = {
    at: new Date().toISOString(),
    rehearsal,
    session,
    stop: null,
  };
  const agent = {
    ...(isOwn ? storableAgent(context, subject.descriptor, subject.isDeclared) : BUILT_IN),
    probe: result,
  };
  // A probe that got less far than an earlier one must not replace its findings.
  const earlier = store.agents.find(agentKey(agent));
  const answered = (one: Agent): number =>
    agentReport(one).turns.filter(({ completed }) => completed).length;
  const autosave = new Autosave(store.database, signal, () => {
    const isWorse = earlier && answered(agent) < answered(earlier);
    store.agents.save(isWorse ? { ...agent, probe: earlier.probe } : agent);
  });

  try {
    if (!agreed && !rehearsal) throw new Stop('consent_missing');
    await store.work.during(randomId(), async (work) => {
      const { peer, guard, cwd, meta } = isOwn
        ? openOwnAgent(context, work, subject)
        : await openClaude(context, work, subject, result, autosave.signal);
      const afterTurn = (): Promise<void> => sleep(LATE_REPORT_MS);
      await autosave.whileGuarding(() =>
        converse({
          peer,
          script: { method: 'session/new', cwd, meta, prompts: PROBE_PROMPTS, afterTurn },
          guard,
          session,
          intake: new Intake(scrubber),
          timeoutSeconds,
          signal: autosave.signal,
          onPrompt: autosave.flush,
          onMessage: autosave.soon,
        }),
      );
      session.ended = true;
      await autosave.flush();
    });
  } catch (error) {
    result.stop = faultOf(error, scrubber);
  }
  return agentReport(agent);
}
