import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { descriptorSchema, withCapability, type Descriptor } from '#shared/agents/descriptor.ts';
import { agentReport, type Agent } from '#shared/agents/probe.ts';
import { InputError, parseInput } from '#shared/input.ts';
import type { Context } from '../context.ts';
import { agentKey } from '../store/agents.ts';

const INTERPRETER = /^(?:node|npx|bunx?|deno|python3?|uvx?|sh|bash)(?:\.exe)?$/;
const SECRET_FLAG = /^--?[\w-]*(?:key|token|secret|password)$/i;

function defaultName(command: string, args: string[]): string {
  const script = INTERPRETER.test(basename(command)) && args.find((arg) => !arg.startsWith('-'));
  return basename(script || command).slice(0, 100);
}

/** The agent starts in a scratch folder, where the operator's relative paths would mean nothing. */
function anchor(word: string, home: string, isCommand: boolean): string {
  const expanded = word.replace(/^~(?=[\\/])/, () => home);
  const isPath = (isCommand ? /[\\/]/ : /[\\/]|\w\.\w+$/).test(expanded) && existsSync(expanded);
  return isPath ? resolve(expanded) : expanded;
}

export function completeDescriptor(given: Partial<Descriptor>, home: string): Descriptor {
  const { command, args = [], name = defaultName(command ?? '', args) || 'agent' } = given;
  const descriptor = parseInput(descriptorSchema, { ...given, name, args }, 'The descriptor');
  return {
    ...descriptor,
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
 * The agent as it may be stored. Unless the operator has declared its capability anew, it keeps
 * the one that it had, declared or found.
 */
export function storableAgent(
  { store, scrubber }: Context,
  { name, command, args, reportsTokenUsage }: Descriptor,
  isDeclared: boolean,
): Agent {
  const descriptor = {
    name: scrubber.scrub(name),
    command: scrubber.scrub(command),
    args: args.map((arg, index) =>
      SECRET_FLAG.test(args[index - 1] ?? '') ? '[token]' : scrubber.scrub(arg),
    ),
  };
  const earlier = store.agents.find(agentKey({ built_in: false, descriptor }));
  const capability = isDeclared
    ? reportsTokenUsage
    : earlier && agentReport(earlier).descriptor.reportsTokenUsage;
  return { descriptor: withCapability(descriptor, capability), built_in: false, probe: null };
}
