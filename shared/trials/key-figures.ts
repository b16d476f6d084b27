// The few figures that a search's result opens with.
import { formatCount } from '../base/figures.ts';
import type { Figure, FiguresBlock } from '../document/blocks.ts';
import { handedOver } from './fixes.ts';
import type { Search } from './search.ts';
import { isJudged, type Trial } from './trial.ts';

function lossFigure(label: string, { lost_tokens }: Trial): Figure {
  const look = lost_tokens === 0 ? 'good' : 'bad';
  return { label, value: formatCount(lost_tokens), detail: 'tokens', look };
}

function mendFigures(search: Search): Figure[] {
  const [baseline] = search.trials;
  const fix = handedOver(search)?.trial;
  if (!baseline?.lost_tokens) return [];
  if (!fix || fix === baseline) return [lossFigure('Lost', baseline)];
  return [lossFigure('Lost without the fix', baseline), lossFigure('Lost with the fix', fix)];
}

function bisectFigures({ conclusion }: Search): Figure[] {
  if (conclusion?.code !== 'narrowed') return [];
  return [
    { label: 'Passes on', value: conclusion.last_good, detail: '', look: 'good' },
    { label: 'Fails on', value: conclusion.first_bad, detail: '', look: 'bad' },
  ];
}

function sweepFigures({ trials }: Search): Figure[] {
  if (!trials.some(isJudged)) return [];
  const count = (wanted: Trial['verdict']): string =>
    formatCount(trials.filter(({ verdict }) => verdict === wanted).length);
  return [
    { label: 'Releases that pass', value: count('passed'), detail: '', look: 'good' },
    { label: 'Releases that fail', value: count('failed'), detail: '', look: 'bad' },
  ];
}

const FIGURES = { mend: mendFigures, bisect: bisectFigures, sweep: sweepFigures };

/** Null for a search that came to nothing. */
export function searchFigures(search: Search): FiguresBlock | null {
  const figures = FIGURES[search.kind](search);
  if (figures.length === 0) return null;
  const value = formatCount(search.trials.length);
  const trials = { label: 'Trials', value, detail: 'nothing spent', look: 'uncached' };
  return { kind: 'figures', figures: [...figures, trials] };
}
