import { unique } from '../base/collections.ts';
import { formatCount, plural } from '../base/figures.ts';
import { alwaysThinks } from '../base/models.ts';
import { tokensOf } from '../procedure/case-requests.ts';
import { CORE_CASES } from '../procedure/cases.ts';
import type { JudgedCase } from '../procedure/verdict.ts';
import { Ledger } from '../requests/ledger.ts';
import type { ProcedureRecord } from '../run/record.ts';
import { warning, type Notice } from '../messages/warnings.ts';
import { shortThreadWarning } from '../thread/notices.ts';
import { THINKING_OFF } from '../thread/session-options.ts';
import { promptTotal } from '../trace/tokens.ts';

function unequalTotals(cases: JudgedCase[]): Notice | null {
  const core = cases.filter(({ id }) => CORE_CASES.includes(id));
  const totals = unique(core.flatMap((one) => promptTotal(tokensOf(one)) ?? []));
  return warning(
    'prompt_totals_differ',
    totals.length > 1,
    `The prompt totals differ between cases (${totals.map(formatCount).join(', ')} tokens), so the prompts were not identical.`,
  );
}

export function procedureWarnings(
  run: ProcedureRecord,
  cases: JudgedCase[],
  ledger: Ledger,
): Notice[] {
  const ended = cases.filter(({ status }) => status !== 'running');
  const silent = ended.flatMap(({ asked }) =>
    asked.filter(({ request }) => !request.message),
  ).length;
  const refused = unique(cases.flatMap(({ connection }) => connection?.asked_methods ?? []));
  return [
    shortThreadWarning(run.thread.characters),
    unequalTotals(cases),
    warning(
      'answer_unchecked',
      run.thread.expected === null,
      'The thread has no expected answer, so the answers were not checked.',
    ),
    warning(
      'thinking_forced',
      run.session_options.includes(THINKING_OFF) &&
        ledger.requests.some(({ usage }) => alwaysThinks(usage.model ?? '')),
      'The model that answered always thinks, although the session’s options turn thinking off. Ask for it by its full name, to get an output limit with room for that.',
    ),
    warning(
      'requests_unreported',
      silent > 0,
      `${plural(silent, 'request')} ${ledger.isObserved ? 'left' : 'may have been sent'} without reporting any usage.`,
    ),
    warning(
      'request_repeated',
      !ledger.isObserved &&
        ended
          .flatMap(({ turns }) => turns)
          .some(({ result }) => [400, 404].includes(result?.http_status ?? 0)),
      'After a 400 or 404 the runtime can repeat the request once, without saying so.',
    ),
    warning(
      'agent_request_refused',
      refused.length > 0,
      `The adapter asked for ${refused.join(', ')}, which was refused.`,
    ),
  ].filter((notice) => notice !== null);
}
