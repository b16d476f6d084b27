import { shortThreadWarning } from '../cache/minimum.ts';
import { unique } from '../collections.ts';
import { formatCount, plural } from '../figures.ts';
import { warning } from '../run/warnings.ts';
import type { Notice } from '../schemas.ts';
import { silentRequests, tokensOf } from '../trace/session.ts';
import { promptTotal } from '../trace/tokens.ts';
import { CORE_CASES } from './cases.ts';
import type { ProcedureRun } from './run.ts';
import { THINKING_OFF, alwaysThinks } from './session-options.ts';

export function unequalTotals(run: ProcedureRun): Notice | null {
  const core = run.cases.filter(({ id }) => CORE_CASES.includes(id));
  const totals = unique(core.flatMap(({ session }) => promptTotal(tokensOf(session)) ?? []));
  return warning(
    'prompt_totals_differ',
    totals.length > 1,
    `The prompt totals differ between cases (${totals.map(formatCount).join(', ')} tokens), so the prompts were not identical.`,
  );
}

export function procedureWarnings(run: ProcedureRun): Notice[] {
  const turns = run.cases.flatMap(({ connection, session }) =>
    connection && (connection.ended || run.ended_at) ? session.turns : [],
  );
  const silent = turns.reduce((sum, turn) => sum + silentRequests(turn), 0);
  const refused = unique(run.cases.flatMap(({ connection }) => connection?.asked_methods ?? []));
  return [
    shortThreadWarning(run.thread.characters),
    unequalTotals(run),
    warning(
      'answer_unchecked',
      run.thread.expected === null,
      'The thread has no expected answer, so the answers were not checked.',
    ),
    warning(
      'thinking_forced',
      run.session_options.includes(THINKING_OFF) &&
        run.judged.some(({ request }) => alwaysThinks(request.usage.model ?? '')),
      'The model that answered always thinks, although the session’s options turn thinking off. Ask for it by its full name, to get an output limit with room for that.',
    ),
    warning(
      'requests_unreported',
      silent > 0,
      `${plural(silent, 'request')} may have been sent without reporting any usage.`,
    ),
    warning(
      'request_repeated',
      turns.some(({ result }) => [400, 404].includes(result?.http_status ?? 0)),
      'After a 400 or 404 the runtime can repeat the request once, without saying so.',
    ),
    warning(
      'agent_request_refused',
      refused.length > 0,
      `The adapter asked for ${refused.join(', ')}, which was refused.`,
    ),
  ].filter((notice) => notice !== null);
}
