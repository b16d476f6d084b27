// Holds each Claude Code among a job's processes against the job's rule.
import type { Fault } from '#shared/fault.ts';
import { isInside } from '../platform/paths.ts';
import type { RunningProcess, Environment } from '../platform/system.ts';
import { claudeCodeArguments, isHarmless, mayAskModel } from './claude-code.ts';
import { whyUnconfined } from './confinement.ts';
import { BODY_LOG_VARIABLE } from './log-folder.ts';
import type { Rule } from './orders.ts';

interface Inspected {
  commandLine: string;
  isClaudeCode: boolean;
  isSettled: boolean;
}

function liveFault(
  args: string,
  env: Environment,
  rule: Exclude<Rule, { kind: 'rehearsed' }>,
): Fault | null {
  // Claude Code sets this variable for its hooks and tools, and keeps the log's from them.
  const isNested = Boolean(env.CLAUDECODE);
  const log = env[BODY_LOG_VARIABLE]?.replace(/^file:/, '') ?? '';
  const isAllowed = rule.kind === 'counted' ? isInside(log, rule.logsFolder) : !isNested;
  if (isAllowed || !mayAskModel(args)) return null;
  const detail = isNested ? 'A hook, a tool or an MCP server started it' : 'The client started it';
  return { code: 'runtime_unguarded', detail };
}

export class Inspector {
  #inspected = new Map<number, Inspected>();

  /** Their ids, as of the latest inspection. */
  get claudeCodes(): number[] {
    return [...this.#inspected].filter(([, one]) => one.isClaudeCode).map(([pid]) => pid);
  }

  async inspect(members: RunningProcess[], rule: Rule): Promise<Fault | null> {
    const earlier = this.#inspected;
    const latest = new Map<number, Inspected>();
    const faults = await Promise.all(
      members.map((member) => {
        const commandLine = member.commandLine();
        const known = earlier.get(member.pid);
        const isKnown = known?.commandLine === commandLine;
        const state = isKnown ? known : { commandLine, isClaudeCode: false, isSettled: false };
        latest.set(member.pid, state);
        return state.isSettled ? Promise.resolve(null) : faultOf(member, state, rule);
      }),
    );
    this.#inspected = latest;
    return faults.find((fault) => fault !== null) ?? null;
  }
}

/** Notes in `state` what it learns. A process that cannot be judged yet stays unsettled. */
async function faultOf(
  member: RunningProcess,
  state: Inspected,
  rule: Rule,
): Promise<Fault | null> {
  const launch = await member.launch();
  if (!launch) return null;
  const args = claudeCodeArguments(launch);
  const isFirstLook = !state.isClaudeCode;
  state.isClaudeCode = args !== null;
  // For a moment after its start, a process shows no variables although it has some.
  if (args !== null && isFirstLook && Object.keys(launch.env).length === 0) return null;
  state.isSettled = true;
  if (args === null || isHarmless(args)) return null;
  if (rule.kind !== 'rehearsed') return liveFault(args, launch.env, rule);

  const files = await member.files();
  const hasEnded = !files.workingFolder && !(await member.launch());
  if (hasEnded) return null;
  const detail = await whyUnconfined({ args, env: launch.env, ...files }, rule);
  return detail ? { code: 'rehearsal_not_isolated', detail } : null;
}
