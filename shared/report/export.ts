import { toJson } from '../base/text.ts';
import { casesToCsv, readingsToCsv, requestsToCsv } from './csv.ts';
import type { Format } from './formats.ts';
import { toHtml } from './html.ts';
import { toJunit } from './junit.ts';
import { toMarkdown } from './markdown.ts';
import type { Report } from './schema.ts';

const WRITERS: Record<Format, (report: Report) => string> = {
  md: toMarkdown,
  json: toJson,
  html: toHtml,
  csv: casesToCsv,
  'requests-csv': requestsToCsv,
  'readings-csv': readingsToCsv,
  junit: toJunit,
};

export function exportReport(report: Report, format: Format): string {
  return WRITERS[format](report);
}
