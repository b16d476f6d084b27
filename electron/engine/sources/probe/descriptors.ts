import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { descriptorSchema, withCapability, type GivenAgent } from '#shared/agents/descriptor.ts';
import { agentReport, type Agent } from '#shared/agents/probe.ts';
import { isMeasured } from '#shared/report/probe-turns.ts';
import { secretsIn, withoutSecrets } from '#shared/agents/secrets.ts';
import { InputError, parseInput } from '#shared/base/input.ts';
import { MARKER, SHORTEST_SECRET } from '#shared/base/scrub.ts';
import type { Context } from '../../context/context.ts';
import { digest } from '../../base/digest.ts';
import { expandHome } from '../../base/home.ts';
import { agentKey } from '../../store/agent-key.ts';

const INTERPRETER = /^(?:node|npx|bunx?|deno|python3?|uvx?|sh|bash)(?:\.exe)?$/;

function defaultName(command: string, args: string[]): string {
  const script = INTERPRETER.test(basename(command)) && args.find((arg) => !arg.startsWith('-'));
  return basename(script || command).slice(0, 100);
}

/** The agent starts in a scratch folder, where the operator's relative paths would mean nothing. */
function anchor(word: string, home: string, isCommand: boolean): string {
  const expanded = expandHome(word, home);
  const isPath = (isCommand ? /[\\/]/ : /[\\/]|\w\.\w+$/).test(expanded) && existsSync(expanded);
  return isPath ? resolve(expanded) : expanded;
}

export function completeDescriptor(given: Partial<GivenAgent>, home: string): GivenAgent {
  const { env, ...rest } = given;
  const { command = '', args = [], name = defaultName(command, args) || 'agent' } = given;
  const [lost] = MARKER.exec([command, ...args, ...Object.values(env ?? {})].join(' ')) ?? [];
  if (lost) {
    throw new InputError(
      `${lost} is a placeholder for something that was not stored. Replace it in the command.`,
    );
  }
  const descriptor = parseInput(descriptorSchema, { ...rest, name, args }, 'The descriptor');
  return {
    ...descriptor,
    env,
    command: anchor(descriptor.command, home, true),
    args: args.map((arg) => anchor(arg, home, false)),
  };
}

/** Changes what an agent is declared to report, and keeps what its probe found. */
export function declare({ store }: Context, key: string, reportsTokenUsage?: boolean): void {
  const agent = store.agents.find(key);
  if (!agent || agent.built_in) throw new InputError('That agent cannot be changed.');
  store.agents.save({ ...agent, descriptor: withCapability(agent.descriptor, reportsTokenUsage) });
}

/**
 * The agent as it may be stored. It keeps its earlier declaration only if `reportsTokenUsage` is left
 * out. An explicit `undefined` is the choice "Not declared", which takes the declaration back.
 */
export function storableAgent({ store, scrubber }: Context, agent: GivenAgent): Agent {
  const { env = {}, reportsTokenUsage, ...given } = agent;
  for (const secret of [...Object.values(env), ...secretsIn(given.args)]) {
    if (secret.length >= SHORTEST_SECRET) scrubber.learn(secret, '[token]');
  }
  const names = Object.keys(env);
  const descriptor = withoutSecrets(
    { ...given, ...(names.length > 0 && { env: names }) },
    scrubber.scrub,
  );
  const variables =
    names.length > 0
      ? digest(Object.entries(env).sort(([a], [b]) => a.localeCompare(b))).slice(0, 4)
      : undefined;
  const earlier = store.agents.find(
    agentKey({ built_in: false, descriptor, variables, probe: null }),
  );
  const capability =
    'reportsTokenUsage' in agent ? reportsTokenUsage : earlier?.descriptor.reportsTokenUsage;
  const has_reported =
    earlier && (earlier.has_reported || agentReport(earlier).turns.some(isMeasured));
  return {
    descriptor: withCapability(descriptor, capability),
    built_in: false,
    variables,
    has_reported,
    probe: null,
  };
}
