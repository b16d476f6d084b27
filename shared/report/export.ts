import { toJson } from '../base/text.ts';
import { renderHtml } from '../document/html.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { casesToCsv, readingsToCsv, requestsToCsv } from './csv.ts';
import { reportDocument, type ReportOptions } from './document.ts';
import type { Format } from './formats.ts';
import { toJunit } from './junit.ts';
import type { Report } from './schema.ts';

/** What no report holds. Only the Markdown takes it, and only when the user asks for that. */
type PrivateText = Pick<ReportOptions, 'command' | 'diffs'>;

const WRITERS: Record<Format, (report: Report, text: PrivateText) => string> = {
  md: (report, text) => renderMarkdown(reportDocument(report, text)),
  json: toJson,
  html: (report) => renderHtml(reportDocument(report, { isWhole: true })),
  csv: casesToCsv,
  'requests-csv': requestsToCsv,
  'readings-csv': readingsToCsv,
  junit: toJunit,
};

export function exportReport(report: Report, format: Format, text: PrivateText = {}): string {
  return WRITERS[format](report, text);
}
