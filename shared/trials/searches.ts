// A sweep, a bisect or a mend: a search made of rehearsals, as the history keeps it.
import { mendHeadline, mendOutcome, mendToMarkdown } from './describe-mend.ts';
import type { Mend } from './mend.ts';
import { describeScenario, surveyToMarkdown, type Survey } from './survey.ts';

export type SearchResult =
  | { kind: 'sweep'; survey: Survey }
  | { kind: 'bisect'; survey: Survey }
  | { kind: 'mend'; mend: Mend };
export type StoredSearch = SearchResult & { id: string; ended_at: string };

export function describeSearch(search: SearchResult): string {
  if (search.kind === 'mend') return `${mendHeadline(search.mend)}. ${mendOutcome(search.mend)}`;
  const { survey } = search;
  const verdicts = survey.steps.map(({ version, verdict }) => `${version} ${verdict}`).join(', ');
  return `${survey.conclusion ?? `${verdicts}.`} ${describeScenario(survey)}`;
}

export function searchToMarkdown(search: SearchResult): string {
  return search.kind === 'mend' ? mendToMarkdown(search.mend) : surveyToMarkdown(search.survey);
}
