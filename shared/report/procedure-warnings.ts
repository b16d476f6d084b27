import { unique } from '../base/collections.ts';
import { alwaysThinks } from '../base/models.ts';
import { tokensOf } from '../procedure/case-requests.ts';
import { CORE_CASES } from '../procedure/cases.ts';
import type { JudgedCase } from '../procedure/verdict.ts';
import { Ledger } from '../requests/ledger.ts';
import type { ProcedureRecord } from '../run/record.ts';
import type { PossibleWarning } from '../messages/warnings.ts';
import { shortThreadWarning } from '../thread/notices.ts';
import { THINKING_OFF } from '../thread/session-options.ts';
import { promptTotal } from '../trace/tokens.ts';

function unequalTotals(cases: JudgedCase[]): PossibleWarning {
  const core = cases.filter(({ id }) => CORE_CASES.includes(id));
  const totals = unique(core.flatMap((one) => promptTotal(tokensOf(one)) ?? []));
  return totals.length > 1 && { code: 'prompt_totals_differ', totals };
}

export function procedureWarnings(
  run: ProcedureRecord,
  cases: JudgedCase[],
  ledger: Ledger,
): PossibleWarning[] {
  const ended = cases.filter(({ status }) => status !== 'running');
  const silent = ended.flatMap(({ asked }) =>
    asked.filter(({ request }) => !request.message),
  ).length;
  const refused = unique(cases.flatMap(({ connection }) => connection?.asked_methods ?? []));
  const isThinkingForced =
    run.session_options.includes(THINKING_OFF) &&
    ledger.requests.some(({ usage }) => alwaysThinks(usage.model ?? ''));
  const mayHaveRepeated =
    !ledger.isObserved &&
    ended
      .flatMap(({ turns }) => turns)
      .some(({ result }) => [400, 404].includes(result?.http_status ?? 0));
  return [
    shortThreadWarning(run.thread.characters),
    unequalTotals(cases),
    run.thread.expected === null && { code: 'answer_unchecked' },
    isThinkingForced && { code: 'thinking_forced' },
    silent > 0 && { code: 'requests_unreported', count: silent, is_certain: ledger.isObserved },
    mayHaveRepeated && { code: 'request_repeated' },
    refused.length > 0 && { code: 'agent_request_refused', names: refused },
  ];
}
