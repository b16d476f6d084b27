// Finds out what an agent reports about its token usage, by asking it two small things.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GivenAgent } from '#shared/agents/descriptor.ts';
import { PROBE_PROMPTS, agentReport, type Agent, type AgentReport } from '#shared/agents/probe.ts';
import { Stop, type Fault } from '#shared/messages/fault.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { PROBE_META, sessionMeta } from '#shared/thread/session-options.ts';
import { ACKNOWLEDGE } from '#shared/thread/thread.ts';
import type { Fact } from '#shared/trace/events.ts';
import { processPeer } from '../../client/peer.ts';
import { playScript, type Script, type ScriptedSession } from '../../client/play-script.ts';
import { faultOf, type Context } from '../../context/context.ts';
import { randomId } from '../../base/digest.ts';
import { Guard } from '../../guard/guard.ts';
import type { JobControl } from '../../context/control.ts';
import { findAdapter } from '../../runtime/adapter.ts';
import { openBackend, type AdapterChoice } from '../../launch/backend.ts';
import { configFolder } from '../../runtime/environment.ts';
import { makeScratch } from '../../runtime/scratch.ts';
import { assertCredits, openStageForPrompts } from '../../launch/spending.ts';
import { supervise } from '../../launch/supervision.ts';
import type { Responder } from '../../simulator/messages.ts';
import { agentKey } from '../../store/agent-key.ts';
import { BUILT_IN } from '../../store/agents.ts';
import { Autosave } from '../../store/autosave.ts';
import type { Resources } from '../../store/resources.ts';
import { PromptTap } from '../../trace/prompt-tap.ts';
import { Redactor } from '../../trace/redactor.ts';
import type { TraceSink } from '../../trace/tap.ts';
import { storableAgent } from './descriptors.ts';

/** Some agents send their figures just after the prompt's response. */
const LATE_REPORT_MS = 300;

const COUNT = 'One two three four five six seven eight nine ten eleven twelve';

/** Any agent, as the operator described it. */
interface OwnAgent {
  descriptor: GivenAgent;
}

/** The built-in descriptor, which is probed as a run is made. */
interface Claude extends AdapterChoice {
  consent: Consent;
}

export interface ProbeInput {
  subject: OwnAgent | Claude;
  /** The operator knows that the prompts may cost something. */
  agreed: boolean;
  timeoutSeconds: number;
}

type Result = NonNullable<Agent['probe']>;
type Opened = Pick<ScriptedSession, 'peer' | 'rules' | 'requests'> & Pick<Script, 'cwd' | 'meta'>;

/** A probe's trace is short, and is stored with its agent. */
class ProbeRecorder extends Autosave implements TraceSink {
  readonly ledger = new Ledger();
  readonly redactor: Redactor;
  readonly prompts: PromptTap;
  readonly result: Result;

  constructor({ store, scrubber }: Context, agent: Agent & { probe: Result }, signal: AbortSignal) {
    const earlier = store.agents.find(agentKey(agent));
    const answered = (one: Agent): number =>
      agentReport(one).turns.filter(({ completed }) => completed).length;
    // A probe that got less far than an earlier one must not replace its findings.
    super(store.database, signal, () => {
      const isWorse = earlier && answered(agent) < answered(earlier);
      store.agents.save(isWorse ? { ...agent, probe: earlier.probe } : agent);
    });
    this.redactor = new Redactor(scrubber, 'console');
    this.prompts = new PromptTap(this.redactor, this);
    this.result = agent.probe;
  }

  /** The first reason to stop is the one that counts. */
  stop(fault: Fault): void {
    this.result.stop ??= fault;
    this.soon();
  }

  append(fact: Fact, at = Date.now()): void {
    const event = { ...fact, at };
    this.result.trace.push(event);
    this.ledger.add(event);
    this.soon();
  }
}

async function openOwnAgent(
  context: Context,
  resources: Resources,
  { descriptor }: OwnAgent,
  recorder: ProbeRecorder,
): Promise<Opened> {
  const { cwd, env } = makeScratch(context, resources);
  // If it is Claude Code underneath, this is where it leaves a transcript.
  resources.track(join(configFolder(context), 'projects'));
  const guard = await Guard.start(context, { kind: 'unnested' }, (fault) => recorder.stop(fault));
  resources.defer(() => guard.close());
  const agent = guard.startChild({
    ...descriptor,
    env: { ...context.env, ...env, ...descriptor.env },
    cwd,
  });
  return { peer: processPeer(agent), cwd, meta: PROBE_META, rules: null };
}

async function openClaude(
  context: Context,
  resources: Resources,
  { consent, ...choice }: Claude,
  recorder: ProbeRecorder,
  control: JobControl,
): Promise<Opened> {
  const respond: Responder = ({ question }) => ({ text: question === ACKNOWLEDGE ? 'OK' : COUNT });
  const stage = await openStageForPrompts(
    context,
    resources,
    { ...choice, ...consent },
    { respond },
  );
  const backend = await openBackend(
    stage,
    findAdapter(stage.context, choice.adapter),
    choice,
    control.signal,
  );
  Object.assign(recorder.result, {
    adapter: backend.prerequisites.adapter,
    credits: consent.credits,
  });
  if (backend.mode === 'blocked') throw new Stop(backend.fault.code, backend.fault.detail);
  if (backend.mode === 'live') await assertCredits(consent, backend.planBefore.credits, control);
  const { cwd, overridden, prerequisites, program } = backend;
  const { connect, live, close } = await supervise(stage, recorder, PROBE_PROMPTS.length);
  resources.defer(close);
  const requests = live?.logFor(0);
  const systemPrompt = 'Answer as briefly as you can.';
  return {
    peer: connect(program),
    requests,
    cwd,
    meta: sessionMeta({
      model: DEFAULT_PROCEDURE.model,
      policy: 'runtime',
      systemPrompt,
      overridden,
      env: requests?.log.env,
    }),
    rules: {
      credits: consent.credits,
      setAside: prerequisites.set_aside,
      limit: PROBE_PROMPTS.length,
      isOnePerPrompt: true,
    },
  };
}

export async function probe(
  context: Context,
  { subject, agreed, timeoutSeconds }: ProbeInput,
  control: JobControl,
): Promise<AgentReport> {
  const { store, scrubber } = context;
  const isOwn = 'descriptor' in subject;
  const rehearsal = !isOwn && subject.mode === 'rehearsal';
  const result: Result = { at: new Date().toISOString(), rehearsal, trace: [], stop: null };
  const agent = {
    ...(isOwn ? storableAgent(context, subject.descriptor) : BUILT_IN),
    probe: result,
  };

  try {
    if (!agreed && !rehearsal) throw new Stop('consent_missing');
    const recorder = new ProbeRecorder(context, agent, control.signal);
    await store.resources.during(randomId(), async (resources) => {
      const { cwd, meta, ...opened } = isOwn
        ? await openOwnAgent(context, resources, subject, recorder)
        : await openClaude(context, resources, subject, recorder, {
            ...control,
            signal: recorder.signal,
          });
      const afterTurn = (): Promise<void> => sleep(LATE_REPORT_MS);
      const script: Script = {
        method: 'session/new',
        cwd,
        meta,
        prompts: PROBE_PROMPTS,
        afterTurn,
      };
      await playScript({
        ...opened,
        script,
        recorder,
        redactor: recorder.redactor,
        timeoutSeconds,
      });
    });
    await recorder.flush();
  } catch (error) {
    result.stop ??= faultOf(error, scrubber);
  }
  return agentReport(agent);
}
