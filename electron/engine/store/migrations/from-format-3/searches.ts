// Format 3 stored a sweep or a bisect in one shape and a mend in another, each only once it had ended.
// Format 4 has one shape for all three. Its sentences cannot become codes, and so stay as text.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { z } from 'zod';

const count = z.number().nullable();
const text = z.string().nullable();

const figures = {
  run: text,
  verdict: z.string(),
  claude_code: text,
  lost_tokens: count,
  tokens: z.record(z.string(), count),
  prompt_tokens: count,
};

const surveySchema = z.object({
  steps: z.array(
    z.object({
      ...figures,
      version: z.string(),
      reason: text,
      reuse: count,
      unasked_requests: count,
      client: text.default(null),
      is_reused: z.boolean().default(false),
    }),
  ),
  cancelled: z.boolean(),
  found: z.boolean().default(false),
  conclusion: z.string().optional(),
  change: z.array(z.string()).default([]),
});

const measuredSchema = z.object({ ...figures, adapter: text, unasked_tokens: count });

const mendSchema = z.object({
  before: measuredSchema,
  control: measuredSchema.nullable(),
  trials: z.array(
    measuredSchema.extend({ release: text, changes: z.array(z.unknown()), objection: text }),
  ),
  client: text,
  best: count,
  tidied: count,
  obstacle: text,
  untested: z.array(z.string()),
  missing_lines: z.record(z.string(), z.array(z.unknown())),
  untried_releases: z.array(z.string()),
  cancelled: z.boolean(),
});

const row = { id: z.string(), ended_at: z.string() };
const format3Schema = z.union([
  z.object({ ...row, kind: z.enum(['sweep', 'bisect']), survey: surveySchema }),
  z.object({ ...row, kind: z.literal('mend'), mend: mendSchema }),
]);

type Survey = z.infer<typeof surveySchema>;
type Mend = z.infer<typeof mendSchema>;

/** The fields of a search of format 4 that depend on its kind. */
interface Format4Fields {
  releases: string[];
  trials: object[];
  conclusion: object | null;
  earlier_notes: { title: string; lines: string[] }[];
}

/** A trial of format 4, with nothing known of it. */
const BLANK_TRIAL = {
  release: null,
  changes: [],
  fault: null,
  adapter: null,
  models: [],
  findings: [],
  judged_requests: null,
  reuse: null,
  background_requests: null,
  background_tokens: null,
  missing_lines: [],
  is_reused: false,
};

function surveyConclusion({ cancelled, conclusion, found }: Survey): object | null {
  if (cancelled) return null;
  if (conclusion === undefined) return { code: 'swept' };
  return { code: 'earlier', status: found ? 'passed' : 'inconclusive', text: conclusion };
}

function fromSurvey(survey: Survey): Format4Fields {
  const trials: object[] = [];
  const unjudged: string[] = [];
  for (const { version, reason, unasked_requests, ...same } of survey.steps) {
    trials.push({
      ...BLANK_TRIAL,
      ...same,
      release: version,
      background_requests: unasked_requests,
      // Their tokens were not stored, and so are only known where there was no such request.
      background_tokens: unasked_requests === 0 ? 0 : null,
    });
    if (same.verdict !== 'passed' && same.verdict !== 'failed')
      unjudged.push(`${version}: ${reason}`);
  }
  return {
    releases: survey.steps.map(({ version }) => version),
    trials,
    conclusion: surveyConclusion(survey),
    earlier_notes: [
      { title: 'What changed', lines: survey.change },
      { title: 'Could not be judged', lines: unjudged },
    ],
  };
}

function mendConclusion(mend: Mend): object | null {
  const { cancelled, obstacle, before, control, best, tidied } = mend;
  if (cancelled) return null;
  if (obstacle) return { code: 'earlier', status: 'inconclusive', text: obstacle };
  if (best === null && before.verdict !== 'passed') return { code: 'unmended' };
  // The baseline and its repeat now come first among the trials.
  const shifted = (index: number | null): number | null =>
    index === null ? null : index + (control ? 2 : 1);
  return { code: 'passes', best: shifted(best), tidied: shifted(tidied) };
}

function fromMend(mend: Mend): Format4Fields {
  const trialOf = ({ unasked_tokens, ...same }: Mend['before']): object => ({
    ...BLANK_TRIAL,
    ...same,
    client: mend.client,
    background_tokens: unasked_tokens,
    missing_lines: mend.missing_lines[same.adapter ?? ''] ?? [],
  });
  const trials = [trialOf(mend.before)];
  if (mend.control) trials.push({ ...trialOf(mend.control), is_repeat: true });
  for (const { objection, ...trial } of mend.trials)
    trials.push({ ...trialOf(trial), earlier_objection: objection ?? undefined });
  return {
    releases: mend.untried_releases,
    trials,
    conclusion: mendConclusion(mend),
    earlier_notes: [
      { title: 'Untested: only a change to the client can mend this', lines: mend.untested },
    ],
  };
}

/** Null if the row cannot be read. */
function upgraded(json: string): string | null {
  const search = format3Schema.safeParse(JSON.parse(json)).data;
  if (!search) return null;
  const { id, kind, ended_at } = search;
  const fields = search.kind === 'mend' ? fromMend(search.mend) : fromSurvey(search.survey);
  return JSON.stringify({ id, kind, ...fields, started_at: ended_at, ended_at });
}

/** Each named the runs of a stopped search by a digest of its command, from which no spec can be made. */
function removeJournals(sqlite: DatabaseSync): void {
  const main = sqlite.prepare(`SELECT file FROM pragma_database_list WHERE name = 'main'`).get();
  if (!main?.file) return;
  try {
    rmSync(join(dirname(String(main.file)), 'unfinished'), { recursive: true, force: true });
  } catch {
    // Nothing reads them any more, so they must not keep the store from opening.
  }
}

export function migrateSearches(sqlite: DatabaseSync): void {
  sqlite.exec(`
    CREATE TABLE IF NOT EXISTS searches (id TEXT PRIMARY KEY, search TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS trial_searches (id TEXT PRIMARY KEY, search TEXT NOT NULL, spec TEXT);
    CREATE TABLE IF NOT EXISTS run_specs (
      run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
      spec TEXT NOT NULL
    );`);
  const rows = sqlite.prepare(
    'SELECT id, search FROM searches WHERE json_valid(search) ORDER BY rowid',
  );
  for (const { id, search } of rows.all()) {
    const json = upgraded(String(search));
    if (json === null) continue;
    sqlite.prepare('INSERT INTO trial_searches VALUES (?, ?, NULL)').run(String(id), json);
    sqlite.prepare('DELETE FROM searches WHERE id = ?').run(String(id));
  }
  // The old table stays only for the rows that could not be read.
  if (!sqlite.prepare('SELECT 1 FROM searches').get()) sqlite.exec('DROP TABLE searches');
  removeJournals(sqlite);
}
