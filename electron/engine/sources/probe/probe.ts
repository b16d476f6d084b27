// Finds out what an agent reports about its token usage, by asking it two small things.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GivenAgent } from '#shared/agents/descriptor.ts';
import { PROBE_PROMPTS, agentReport, type Agent, type AgentReport } from '#shared/agents/probe.ts';
import { Stop } from '#shared/messages/fault.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import type { ProbeRecord } from '#shared/run/record.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { PROBE_META, sessionMeta } from '#shared/thread/session-options.ts';
import { ACKNOWLEDGE } from '#shared/thread/thread.ts';
import { processPeer } from '../../client/peer.ts';
import { playScript, type Script, type ScriptedSession } from '../../client/play-script.ts';
import type { Context } from '../../context/context.ts';
import type { JobControl } from '../../context/control.ts';
import { Guard } from '../../guard/guard.ts';
import type { AdapterChoice } from '../../launch/backend.ts';
import { RunAdapters } from '../../launch/run-adapters.ts';
import { configFolder } from '../../runtime/environment.ts';
import { makeScratch } from '../../runtime/scratch.ts';
import type { Responder } from '../../simulator/messages.ts';
import { agentKey } from '../../store/agent-key.ts';
import { BUILT_IN } from '../../store/agents.ts';
import type { Resources } from '../../store/resources.ts';
import { Recorder, commonRecord } from '../../trace/recorder.ts';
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

type Opened = Pick<ScriptedSession, 'peer' | 'rules' | 'requests'> & Pick<Script, 'cwd' | 'meta'>;

async function openOwnAgent(
  context: Context,
  resources: Resources,
  { descriptor }: OwnAgent,
  recorder: Recorder,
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

const respond: Responder = ({ question }) => ({ text: question === ACKNOWLEDGE ? 'OK' : COUNT });

async function openClaude(adapters: RunAdapters, { credits }: Consent): Promise<Opened> {
  const { cwd, overridden, prerequisites, program } = await adapters.ready(adapters.operators);
  const { connect, live } = adapters.supervision;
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
      credits,
      setAside: prerequisites.set_aside,
      limit: PROBE_PROMPTS.length,
      isOnePerPrompt: true,
    },
  };
}

function recordOf({ descriptor, built_in }: Agent, subject: OwnAgent | Claude): ProbeRecord {
  const options =
    'descriptor' in subject
      ? { mode: 'live' }
      : { ...subject, ...subject.consent, max_requests: PROBE_PROMPTS.length };
  return {
    ...commonRecord({}),
    kind: 'probe',
    options: conversationOptionsSchema.parse(options),
    agent: { name: descriptor.name, built_in },
  };
}

/** A probe that got less far than an earlier one must not replace its findings. */
function remember({ store }: Context, agent: Agent): void {
  const earlier = store.agents.find(agentKey(agent));
  const answered = (one: Agent): number =>
    agentReport(one).turns.filter(({ completed }) => completed).length;
  const isWorse = earlier && answered(agent) < answered(earlier);
  store.agents.save(isWorse ? { ...agent, probe: earlier.probe } : agent);
}

export async function probe(
  context: Context,
  { subject, agreed, timeoutSeconds }: ProbeInput,
  control: JobControl,
): Promise<AgentReport> {
  const agent = 'descriptor' in subject ? storableAgent(context, subject.descriptor) : BUILT_IN;
  const recorder = new Recorder(context, recordOf(agent, subject), 'console', control);
  const probed = (): Agent => ({
    ...agent,
    probe: { record: recorder.record, trace: recorder.trace },
  });

  async function play({ cwd, meta, ...opened }: Opened): Promise<void> {
    const afterTurn = (): Promise<void> => sleep(LATE_REPORT_MS);
    const script: Script = { method: 'session/new', cwd, meta, prompts: PROBE_PROMPTS, afterTurn };
    await playScript({ ...opened, script, recorder, redactor: recorder.redactor, timeoutSeconds });
    remember(context, probed());
  }

  await recorder.run({}, async (resources) => {
    if (!agreed && recorder.record.options.mode === 'live') throw new Stop('consent_missing');
    if ('descriptor' in subject)
      return play(await openOwnAgent(context, resources, subject, recorder));
    const use = { ...subject, respond, limit: PROBE_PROMPTS.length, control };
    return RunAdapters.during(context, resources, recorder, use, async (adapters) =>
      play(await openClaude(adapters, subject.consent)),
    );
  });
  return agentReport(probed());
}
