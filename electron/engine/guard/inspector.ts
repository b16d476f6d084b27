// Holds each Claude Code among a job's processes against the job's rule.
import type { Fault } from '#shared/messages/fault.ts';
import { isInside } from '../platform/paths.ts';
import { sendSignal } from '../platform/primitives.ts';
import type { Environment, RunningProcess } from '../platform/system.ts';
import { TITLE, claudeCodeArguments, isHarmless, mayAskModel } from './claude-code.ts';
import { confinementFault } from './confinement.ts';
import { BODY_LOG_VARIABLE } from './log-folder.ts';
import type { Counted, Rehearsed, Rule, Unnested } from './orders.ts';

/** A Claude Code whose check takes longer is paused meanwhile. A shell on a terminal would notice that. */
const PATIENCE_MS = 40;

interface Inspection {
  commandLine: string;
  isClaudeCode: boolean;
  isDue: boolean;
}

function liveFault(args: string, env: Environment, rule: Counted | Unnested): Fault | null {
  // Claude Code sets this variable for its hooks and tools, and keeps the log's from them.
  const isNested = Boolean(env.CLAUDECODE);
  const log = env[BODY_LOG_VARIABLE]?.replace(/^file:/, '') ?? '';
  const isAllowed = rule.kind === 'counted' ? isInside(log, rule.logsFolder) : !isNested;
  if (isAllowed || !mayAskModel(args)) return null;
  const detail = isNested ? 'A hook, a tool or an MCP server started it' : 'The client started it';
  return { code: 'runtime_unguarded', detail };
}

async function rehearsalFault(
  member: RunningProcess,
  args: string,
  env: Environment,
  rule: Rehearsed,
): Promise<Fault | null> {
  let isPaused = false;
  const pausing = setTimeout(() => {
    isPaused = true;
    sendSignal(member.pid, 'SIGSTOP');
  }, PATIENCE_MS);
  const files = await member.files();
  const hasEnded = !files.workingFolder && !(await member.launch());
  const fault = hasEnded ? null : await confinementFault({ args, env, ...files }, rule);
  clearTimeout(pausing);
  if (isPaused && !fault) sendSignal(member.pid, 'SIGCONT');
  return fault;
}

async function inspect(
  member: RunningProcess,
  inspection: Inspection,
  rule: Rule,
): Promise<Fault | null> {
  const launch = await member.launch();
  if (!launch) {
    inspection.isDue = true;
    return null;
  }
  const args = claudeCodeArguments(launch);
  if (args === null) return null;
  // For a moment after its start, a process shows no variables although it has some.
  inspection.isDue = !inspection.isClaudeCode && Object.keys(launch.env).length === 0;
  inspection.isClaudeCode = true;
  if (inspection.isDue || isHarmless(args)) return null;
  if (rule.kind === 'rehearsed') return rehearsalFault(member, args, launch.env, rule);
  return liveFault(args, launch.env, rule);
}

export class Inspector {
  #inspections = new Map<number, Inspection>();
  readonly #onFault: (fault: Fault) => void;

  constructor(onFault: (fault: Fault) => void) {
    this.#onFault = onFault;
  }

  /** Their ids, as of the latest look. */
  get claudeCodes(): number[] {
    return [...this.#inspections].filter(([, one]) => one.isClaudeCode).map(([pid]) => pid);
  }

  /** The guard does not wait for this, so that a slow check hides no other process. */
  async look(members: RunningProcess[], rule: Rule): Promise<void> {
    this.#inspections = new Map(members.map((member) => [member.pid, this.#inspectionOf(member)]));
    const inspecting = members.map(async (member) => {
      const inspection = this.#inspections.get(member.pid);
      if (!inspection?.isDue) return;
      inspection.isDue = false;
      const fault = await inspect(member, inspection, rule);
      if (fault) this.#onFault(fault);
    });
    await Promise.all(inspecting);
  }

  /** A process is inspected once for each program that it becomes. */
  #inspectionOf(member: RunningProcess): Inspection {
    const commandLine = member.commandLine();
    const known = this.#inspections.get(member.pid);
    if (known?.commandLine === commandLine) return known;
    if (known?.isClaudeCode && commandLine === TITLE) return Object.assign(known, { commandLine });
    // Until a new child becomes its own program, it looks like its parent.
    const parent = this.#inspections.get(member.parent());
    const isFork = parent?.isClaudeCode === true && parent.commandLine === commandLine;
    return { commandLine, isClaudeCode: false, isDue: !isFork && commandLine !== '' };
  }
}
