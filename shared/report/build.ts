import { summaryOf } from '../audit/audit.ts';
import { describeDiagnosis } from '../cache/causes.ts';
import type { Difference } from '../cache/differences.ts';
import type { Audience } from '../cache/routes.ts';
import type { JudgedRequest } from '../cache/judge.ts';
import { predictionOf } from '../cache/prediction.ts';
import { explain, verdictOf, type Fault } from '../messages/fault.ts';
import { ADAPTER_NAME, isPinned } from '../base/pin.ts';
import { changesOf } from '../plan-usage/change.ts';
import { isOperators, type StoredReading } from '../plan-usage/reading.ts';
import { roundUsd } from '../base/figures.ts';
import { pricingOf } from '../requests/pricing.ts';
import { Ledger } from '../requests/ledger.ts';
import { isMainConversation, type ModelRequest } from '../requests/request.ts';
import { OTHER_AGENT_EVIDENCE, evidenceOf } from '../run/modes.ts';
import { isOfOtherAgent, spendsPlan, type RunRecord } from '../run/record.ts';
import { toNotices } from '../messages/warnings.ts';
import { countRequests, withServiceErrors } from '../spending/count.ts';
import { blocksIn, tokensOfBlocks } from '../trace/prompt.ts';
import { byCounter } from '../trace/tokens.ts';
import type { Assessment } from './assessment.ts';
import { audienceOf } from './audience.ts';
import { assessConversations } from './conversations.ts';
import { describeFinding } from './describe-findings.ts';
import { assessProbe } from './probe.ts';
import { assessProcedure } from './procedure.ts';
import { reportSchema, type Report, type RequestReport } from './schema.ts';
import { warningsOf } from './warnings.ts';

export function assess(record: RunRecord, ledger: Ledger): Assessment {
  if (record.kind === 'procedure') return assessProcedure(record, ledger);
  if (record.kind === 'probe') return assessProbe(record, ledger);
  return assessConversations(record, ledger);
}

function differenceReport(
  { diagnosis, divergence, tokens }: Difference,
  audience: Audience,
): RequestReport['differences'][number] {
  return {
    cause: describeDiagnosis(diagnosis, audience),
    block: divergence?.position ?? null,
    tokens,
  };
}

function requestReports(
  judged: JudgedRequest[],
  isLive: boolean,
  audience: Audience,
): RequestReport[] {
  const indexes = new Map<ModelRequest | undefined, number>(
    judged.map(({ request }, index) => [request, index]),
  );
  return judged.map((one) => {
    const { request, previous, reusable, lost, outcome, diagnosis } = one;
    const { at, session, purpose, usage, is_turn_total, resends, miss_reason = null } = request;
    const prediction = isLive ? predictionOf(one) : null;
    return {
      at: at === null ? null : new Date(at).toISOString(),
      session,
      purpose,
      model: usage.model,
      ...byCounter((counter) => usage[counter]),
      is_turn_total,
      is_pass: request.is_pass ?? false,
      resends: indexes.get(resends) ?? null,
      continues: indexes.get(previous) ?? null,
      reusable_tokens: reusable,
      lost_tokens: lost,
      expired_tokens: lost === null ? null : one.expired,
      cost_usd: roundUsd(pricingOf(request)?.usd ?? null),
      outcome,
      unjudged_because: one.unjudgedBecause,
      cause: diagnosis && describeDiagnosis(diagnosis, audience),
      differences: one.differences.map((difference) => differenceReport(difference, audience)),
      cache_miss_reason: miss_reason,
      predicted_read_tokens: prediction?.read ?? null,
      predicted_hit: prediction?.isHit ?? null,
    };
  });
}

function promptParts({ requests }: Ledger): Report['prompt_parts'] {
  const prompt = requests.findLast((one) => isMainConversation(one) && one.prompt)?.prompt;
  if (!prompt) return null;
  const parts = Object.groupBy(blocksIn(prompt), ({ role, label }) =>
    role === 'tool'
      ? 'tools'
      : role === 'instructions'
        ? 'system'
        : label === 'context'
          ? 'context'
          : 'history',
  );
  const sizeOf = (part: keyof typeof parts): number => tokensOfBlocks(parts[part] ?? []);
  return {
    tools: sizeOf('tools'),
    system: sizeOf('system'),
    context: sizeOf('context'),
    history: sizeOf('history'),
  };
}

/** A stored run keeps the verdict that it was given, even where today's rule gives another. */
function asFirstJudged({ earlier_verdict, kind }: RunRecord, fault: Fault | null): Fault | null {
  if (!earlier_verdict || earlier_verdict === verdictOf(fault)) return fault;
  if (earlier_verdict === 'passed') return null;
  if (earlier_verdict !== 'failed') return { code: 'nothing_judged' };
  return { code: kind === 'procedure' ? 'cache_miss' : 'requests_missed' };
}

function descriptorOf(record: RunRecord): Report['descriptor'] {
  if (record.kind === 'probe' && !record.agent.built_in) return { name: record.agent.name };
  return { name: ADAPTER_NAME, reportsTokenUsage: true };
}

/** A client that gives its own name and version needs no other, and its project's stays out of the report. */
function packageOf(
  record: RunRecord,
  version: string | null | undefined,
): Report['client']['package'] {
  return (!version && 'client_package' in record && record.client_package) || null;
}

/** `others` are readings from outside the run, which can prove a reset during it. */
export function buildReport(
  record: RunRecord,
  ledger: Ledger,
  readings: StoredReading[],
  others: StoredReading[] = [],
  assessment: Assessment = assess(record, ledger),
): Report {
  const { judged, findings, warnings, fields, ...today } = assessment;
  const fault = record.ended_at === null ? null : asFirstJudged(record, today.fault);
  const isLive = spendsPlan(record);
  const count = isLive ? countRequests(ledger) : null;
  const agreed =
    record.kind === 'procedure' ? fields.requests.planned : record.options.max_requests;
  const hasEarlierRule = record.ended_at !== null && fault !== today.fault;
  const client = ledger.connections.find((connection) => connection.client)?.client;
  const summary = record.kind === 'import' ? summaryOf(judged) : null;
  const audience = audienceOf(record, ledger);
  const report: Report = {
    ...record,
    ...fields,
    format: 1,
    mode: record.options.mode,
    evidence: isOfOtherAgent(record)
      ? OTHER_AGENT_EVIDENCE
      : evidenceOf(record.options.mode, audience.route),
    verdict: record.ended_at === null ? 'running' : verdictOf(fault),
    reason: fault && explain(withServiceErrors(fault, ledger), record.adapter, record.pin),
    runtime: { ...record.runtime, pinned: isPinned(record.runtime, record.pin) },
    descriptor: descriptorOf(record),
    client: {
      name: client?.name ?? ('command_name' in record ? record.command_name : null) ?? null,
      version: client?.version ?? null,
      package: packageOf(record, client?.version),
      needs_override: 'needs_override' in record && record.needs_override === true,
      route: audience.route,
      exit_code: ledger.exitCode,
    },
    model_requests: [],
    findings,
    causes: findings.flatMap((one) =>
      one.cause ? { code: one.cause, message: describeFinding(one) } : [],
    ),
    summary,
    prompt_parts: promptParts(ledger),
    spending:
      count && typeof agreed === 'number'
        ? { agreed, sent: count.sent, unconfirmed: count.unconfirmed }
        : null,
    warnings: toNotices([
      ...warningsOf(record, ledger, readings),
      ...warnings,
      ...(summary?.warnings ?? []),
      record.kind === 'watch' &&
        ledger.requests.some(({ is_turn_total }) => is_turn_total) && { code: 'turn_totals' },
      hasEarlierRule && { code: 'earlier_rule', verdict: verdictOf(today.fault) },
    ]),
    plan_usage: {
      skipped: !readings.some(({ source, phase }) => isOperators(source) && phase === 'before'),
      account_idle: record.account_idle,
      readings,
      changes: changesOf(record, readings, others),
    },
  };
  // The requests are made field by field above, and can be too many to copy once more.
  return {
    ...reportSchema.parse(report),
    model_requests: requestReports(judged, isLive, audience),
  };
}
