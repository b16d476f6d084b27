import type { Command } from 'commander';
import { code, paragraph, table, type Block } from '#shared/document/blocks.ts';
import { statusCell } from '#shared/document/table.ts';
import { explain } from '#shared/messages/fault.ts';
import { describePlanState, nearlyFullWarnings } from '#shared/plan-usage/describe.ts';
import { describeSetAside } from '#shared/spending/notices.ts';
import { CHECK_LABELS, firstFault, type Readiness } from '#shared/spending/prerequisites.ts';
import { EXIT, invocationOf } from '../invocation.ts';
import { candidateOption, modeOption } from '../options.ts';
import { terminalText } from '../terminal.ts';

interface Flags {
  mode: 'live' | 'rehearsal';
  candidate: boolean;
}

function readinessBlocks(readiness: Readiness, isLive: boolean): Block[] {
  const { ready, checks, adapter, set_aside, notices, plan_state } = readiness;
  const rows = checks.map(({ id, status, found }) => [CHECK_LABELS[id], statusCell(status), found]);
  const blocks: Block[] = [
    table('Checks', { head: ['Check', 'Status', 'Found'], rows, firstFigure: 3 }),
  ];
  for (const { fault } of checks) {
    if (!fault) continue;
    const { message, command } = explain(fault, adapter);
    blocks.push(command ? code(command, message) : paragraph(message));
  }
  if (set_aside.length > 0) blocks.push(paragraph(describeSetAside(set_aside)));
  blocks.push(...notices.map(({ message }) => paragraph(message)));
  if (ready && isLive) blocks.push(paragraph(describePlanState(plan_state)));
  const warnings = nearlyFullWarnings(plan_state.reading?.windows ?? []);
  return [...blocks, ...warnings.map(({ message }) => paragraph(message))];
}

async function checkCommand({ mode, candidate }: Flags, command: Command): Promise<void> {
  const { adapter, perform, finish } = invocationOf(command);
  const readiness = await perform({ kind: 'check', mode, adapter, candidate });
  const fault = firstFault(readiness);
  // This output gets pasted in public too, so even the masked account stays out of it.
  const { account: _, adapter: __, ...shown } = readiness;
  finish(
    { ...shown, reason: fault && explain(fault, readiness.adapter) },
    () => terminalText(readinessBlocks(readiness, mode === 'live')),
    readiness.ready ? EXIT.passed : EXIT.blocked,
  );
}

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('check Node.js, the adapter, Claude Code, the login and the plan; spends nothing')
    .addOption(modeOption('the mode to check the prerequisites for', 'live', 'rehearsal'))
    .addOption(candidateOption())
    .action(checkCommand);
}
