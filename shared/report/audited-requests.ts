// The columns of an audited session's requests, which add up to that session's row.
import { isWithin, type Span } from '../audit/span.ts';
import { formatCount, formatUsd } from '../base/figures.ts';
import { formatLocal } from '../base/time.ts';
import { COUNTERS, COUNTER_LABELS, difference } from '../trace/tokens.ts';
import type { RequestColumns } from './requests.ts';
import type { RequestReport } from './schema.ts';

/** The name of the requests that are listed beside a session's own: those that it continues, or the rest of its run. */
export const OTHER_SESSION = 'Another session';

export function isOutside({ at, session }: RequestReport, span: Span): boolean {
  return session === OTHER_SESSION || !isWithin(span, at === null ? 0 : Date.parse(at));
}

function figuresOf(request: RequestReport): string[] {
  const { outcome, lost_tokens, expired_tokens, cost_usd } = request;
  const lost = outcome === 'miss' ? difference(lost_tokens, expired_tokens) : 0;
  const losses =
    lost_tokens === null ? ['–', '–'] : [formatCount(lost), formatCount(expired_tokens)];
  return [
    cost_usd === null ? 'no price' : formatUsd(cost_usd).replace('under ', '<'),
    ...COUNTERS.map((counter) => formatCount(request[counter])),
    ...losses,
  ];
}

export function auditedColumns(span: Span): RequestColumns {
  return {
    context: {
      label: 'Time',
      of(request) {
        const time = request.at === null ? 'undated' : formatLocal(request.at).slice(5);
        return isOutside(request, span) ? `${time} (outside)` : time;
      },
    },
    figures: {
      labels: ['Cost', ...Object.values(COUNTER_LABELS), 'Lost', 'Expired'],
      of: figuresOf,
    },
    isAside: (request) => isOutside(request, span),
  };
}
