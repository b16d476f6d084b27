// What the Plan usage screen shows. Each view reads the session files that it needs.
import type { Context } from '#engine/context/context.ts';
import { chartOf, readingsIn } from '#engine/history/audit-picture.ts';
import { auditOfStored } from '#engine/history/audits.ts';
import { readChangedFiles, type FileSurvey } from '#engine/session-files/read-changed.ts';
import type { Span } from '#shared/audit/span.ts';
import type { Argument, PlanUsage } from '#shared/fronts/ipc.ts';
import { auditChart } from '#shared/report/audit-chart.ts';

/** With no leave to read the files, any cost would be a part shown as the whole. */
export function metersAlone(context: Context, span: Span): PlanUsage {
  const readings = readingsIn(context, span);
  const facts = { span, read_at: Date.now(), known_from: 0, timeline: [], runs: [], readings };
  return { chart: auditChart(facts), files: null };
}

export class UsageQueries {
  #latest: { from: number; files: number; survey: FileSurvey } | undefined;
  /** One reading follows another, as two at once would read the same files. */
  #reading: Promise<unknown> = Promise.resolve();

  async planUsage(
    context: Context,
    { span, opened_at }: Argument<'planUsage'>,
  ): Promise<PlanUsage> {
    const reading = this.#reading.then(() => this.#survey(context, span, opened_at));
    this.#reading = reading.catch(() => {});
    const survey = await reading;
    const query = { paths: [], span };
    const view = auditOfStored(context, query, survey);
    const { audit, projectNames, sessionKeys } = view;
    const { read_at } = survey;
    const folders = survey.folders.map(({ shown }) => shown);
    return {
      chart: chartOf(context, query, survey, view),
      files: { audit, projectNames, sessionKeys, read_at, folders },
    };
  }

  async erase({ store }: Context): Promise<void> {
    await this.#reading;
    this.#latest = undefined;
    store.sessionFiles.erase();
  }

  /** The files are not read for each view, or a row's figures could differ from those that it opens. */
  async #survey(context: Context, span: Span, openedAt: number): Promise<FileSurvey> {
    const { sessionFiles } = context.store;
    const latest = this.#latest;
    if (latest && latest.from <= span.from && latest.survey.read_at >= openedAt) {
      const hasNewReading =
        readingsIn(context, { from: latest.survey.read_at, to: Date.now() }).length > 0;
      // The command line can have erased what was read.
      if (!hasNewReading && sessionFiles.count() >= latest.files) return latest.survey;
    }
    const { signal } = new AbortController();
    const survey = await readChangedFiles(context, { paths: [], span }, { signal });
    this.#latest = { from: span.from, files: sessionFiles.count(), survey };
    return survey;
  }
}
