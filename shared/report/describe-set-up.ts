// What a run was made with, in words.
import { formatShare, plural } from '../base/figures.ts';
import { formatUtc } from '../base/time.ts';
import { ADAPTER_SOURCES, describeSpending } from './describe.ts';
import type { Report } from './schema.ts';

function describeAgent({ runtime, descriptor }: Report): string {
  const source = runtime.adapter_source ? ` (${ADAPTER_SOURCES[runtime.adapter_source]})` : '';
  return `Agent: ${descriptor.name}${source}; reports token usage (reportsTokenUsage): ${descriptor.reportsTokenUsage ?? 'not declared'}; Node.js ${runtime.node ?? 'unknown'}`;
}

function procedureLines(report: Report): string[] {
  const { thread, requests, options } = report;
  if (!thread) return [];
  const tools = thread.tools ? ` with ${plural(thread.tools, 'tool')}` : '';
  return [
    `Model requests: ${requests.begun} started, ${requests.planned} planned. Time limit: ${options.timeout_seconds} s per request`,
    `Thread: ${thread.kind === 'own' ? 'your own' : 'built in'}, ${plural(thread.characters, 'character')}${tools}, digest ${thread.digest}`,
    'How a session is rebuilt: its messages and a title are written to a transcript, which a new adapter process opens with session/load',
    `Session options: ${report.session_options.join(', ')}`,
    'Caching: turned off for the case “off”, and Claude Code’s default for the others',
  ];
}

export function setUpLines(report: Report): string[] {
  const { runtime, options, spending } = report;
  const lines = [
    `Run ${report.id}, started ${formatUtc(report.started_at)}, with ACP Qualify ${report.console_version}`,
  ];
  if (report.recorded_from) lines.push(`Recorded from a ${report.recorded_from} run`);
  if (report.kind !== 'import') lines.push(describeAgent(report));
  const isOfOtherAgent = report.kind === 'probe' && !spending;
  if (report.mode === 'live' && !isOfOtherAgent) {
    lines.push(
      `Plan: ${runtime.plan ?? 'unknown'}. Usage credits: ${options.credits ?? 'not stated'} according to you, ${report.credits_switch} according to Claude Code`,
    );
  }
  if (spending) lines.push(`Requests: ${describeSpending(spending)}`);
  else if (options.max_requests !== undefined)
    lines.push(`Requests: at most ${options.max_requests}`);
  if (report.kind === 'probe') return lines;
  return [
    ...lines,
    `To count as a hit, a request must read ${formatShare(options.min_reuse)} of the reusable tokens from the cache`,
    ...procedureLines(report),
  ];
}
