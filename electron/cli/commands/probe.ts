import { Option, type Command } from 'commander';
import { readDescriptor } from '#engine/base/files.ts';
import { completeDescriptor } from '#engine/sources/probe/descriptors.ts';
import type { ProbeInput } from '#engine/sources/probe/probe.ts';
import { agentsDocument } from '#shared/agents/document.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import { InputError } from '#shared/base/input.ts';
import { code } from '#shared/document/blocks.ts';
import { PROBE_SPEND } from '#shared/spending/notices.ts';
import {
  askConsent,
  confirm,
  consentOf,
  withCreditsOptions,
  type CreditsFlags,
} from '../consent.ts';
import { EXIT, invocationOf, type Invocation } from '../invocation.ts';
import { candidateOption, modeOption, timeoutOption } from '../options.ts';
import { tell, terminalText } from '../terminal.ts';

interface Flags extends CreditsFlags {
  yes?: boolean;
  descriptor?: string;
  mode: 'live' | 'rehearsal';
  candidate: boolean;
  timeout: number;
}

async function subjectOf(
  [command, ...args]: string[],
  flags: Flags,
  { context, adapter }: Invocation,
): Promise<ProbeInput['subject']> {
  const { descriptor: file, mode, candidate } = flags;
  if (command === undefined && file === undefined) {
    const consent = mode === 'live' ? await askConsent(flags, PROBE_SPEND) : consentOf(flags);
    return { mode, adapter, candidate, consent };
  }
  if (mode === 'rehearsal') {
    throw new InputError(
      'Only the built-in Claude agent can be probed in a rehearsal. Leave out the command.',
    );
  }
  const read = file === undefined ? undefined : await readDescriptor(file);
  if (read?.warning) tell(read.warning);
  const given = {
    ...read?.given,
    ...(command !== undefined && { command, args }),
  };
  return { descriptor: completeDescriptor(given, context.home) };
}

async function probeCommand(words: string[], flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const subject = await subjectOf(words, flags, invocation);
  const agreed =
    flags.yes ?? (flags.mode === 'rehearsal' || (await confirm(`${PROBE_SPEND} Continue?`)));
  const report = await invocation.perform({
    kind: 'probe',
    subject,
    agreed,
    timeoutSeconds: flags.timeout,
  });
  const remedy = report.reason?.command;
  invocation.finish(
    report,
    () => terminalText([...agentsDocument([report]).blocks, remedy ? code(remedy) : null]),
    EXIT[report.verdict ?? 'inconclusive'],
  );
}

function listAgents({ format }: { format?: 'md' }, command: Command): void {
  const { context, finish } = invocationOf(command);
  const agents = context.store.agents.list().map(agentReport);
  finish(agents, () =>
    format ? exportAgents(agents, format).text : terminalText(agentsDocument(agents).blocks),
  );
}

export function addProbe(program: Command): void {
  const command = program
    .command('probe')
    .description('find out what an ACP agent reports about its token usage')
    .usage('[options] [-- command [arg...]]')
    .argument(
      '[command...]',
      'the command that starts the agent (default: the built-in Claude agent)',
    )
    .option('--yes', 'agree that the two prompts may cost money')
    .option(
      '--descriptor <file>',
      'a JSON file that describes the agent, with any of name, command, args, env and reportsTokenUsage',
    )
    .addOption(timeoutOption())
    .optionsGroup('For the built-in Claude agent:')
    .addOption(modeOption('a rehearsal is free, and live uses your plan', 'live', 'rehearsal'))
    .addOption(candidateOption());
  withCreditsOptions(command)
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify probe --yes -- opencode acp
  acp-qualify probe --mode rehearsal`,
    )
    .action(probeCommand);
  program
    .command('agents')
    .description('list the agents that were probed')
    .addOption(
      new Option('--format <format>', 'print Markdown, with each agent’s descriptor').choices([
        'md',
      ]),
    )
    .action(listAgents);
}
