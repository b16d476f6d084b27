import { clockFor, correctedBy, deleteReading, saveReading } from '#engine/history.ts';
import type { Handlers } from '#shared/ipc.ts';
import { parsePaste } from '#shared/plan-usage/paste.ts';
import type { Reading } from '#shared/plan-usage/reading.ts';
import { seriesOf } from '#shared/plan-usage/series.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import { DAY } from '#shared/time.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'parseReading' | 'saveReading' | 'deleteReading' | 'planUsage';

export function readingHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { store } = engine.context;

  function parseReading({ entry, destination }: Parameters<Handlers['parseReading']>[0]): Reading {
    const corrected = correctedBy(engine.context, destination);
    const clock = clockFor(corrected);
    return 'paste' in entry
      ? parsePaste(entry.paste, clock)
      : parseTyped(entry.typed, clock, corrected);
  }

  return {
    parseReading,
    saveReading(request) {
      const reading = { ...parseReading(request), note: request.note };
      return engine.perform((context) =>
        saveReading(context, reading, request.destination, engine.adapter),
      );
    },
    deleteReading: (id) => deleteReading(engine.context, id),
    planUsage({ days }) {
      const now = Date.now();
      const since = new Date(now - days * DAY).toISOString();
      const readings = store.readings.between(since);
      const runs = store.runs
        .list({ filter: 'live' })
        .filter((run) => run.mode === 'live' && run.started_at >= since);
      return { now, readings, series: seriesOf(readings), runs };
    },
  };
}
