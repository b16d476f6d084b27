import type { Command } from 'commander';
import { explain } from '#shared/messages/fault.ts';
import { describePlanState, nearlyFullWarnings } from '#shared/plan-usage/describe.ts';
import { describeSetAside } from '#shared/spending/notices.ts';
import { CHECK_LABELS, firstFault, type Readiness } from '#shared/spending/prerequisites.ts';
import { statusLabel } from '#shared/base/text.ts';
import { EXIT, invocationOf } from '../invocation.ts';
import { candidateOption, modeOption } from '../options.ts';
import { paragraphs, textTable } from '../terminal.ts';

interface Flags {
  mode: 'live' | 'rehearsal';
  candidate: boolean;
}

function readinessText(
  { ready, checks, adapter, set_aside, notices, plan_state }: Readiness,
  isLive: boolean,
): string {
  const rows = checks.map(({ id, status, found }) => [
    CHECK_LABELS[id],
    statusLabel(status),
    found,
  ]);
  const reasons = checks.flatMap(({ fault }) => (fault ? explain(fault, adapter) : []));
  return paragraphs(
    textTable({ head: ['Check', 'Status', 'Found'], rows, firstFigure: 3 }),
    ...reasons.map(({ message, command }) => (command ? `${message}\n  ${command}` : message)),
    set_aside.length > 0 && describeSetAside(set_aside),
    ...notices.map(({ message }) => message),
    ready && isLive && describePlanState(plan_state),
    ...nearlyFullWarnings(plan_state.reading?.windows ?? []).map(({ message }) => message),
  );
}

async function checkCommand({ mode, candidate }: Flags, command: Command): Promise<void> {
  const { adapter, perform, finish } = invocationOf(command);
  const readiness = await perform({ kind: 'check', mode, adapter, candidate });
  const fault = firstFault(readiness);
  // This output gets pasted in public too, so even the masked account stays out of it.
  const { account: _, adapter: __, ...shown } = readiness;
  finish(
    { ...shown, reason: fault && explain(fault, readiness.adapter) },
    readinessText(readiness, mode === 'live'),
    readiness.ready ? EXIT.passed : EXIT.blocked,
  );
}

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('check Node.js, the adapter, Claude Code, the login and the plan; spends nothing')
    .addOption(modeOption('what to be ready for', 'live', 'rehearsal'))
    .addOption(candidateOption())
    .action(checkCommand);
}
