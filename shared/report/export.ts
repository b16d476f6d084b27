import { toJson } from '../base/text.ts';
import { exportOf, type Export } from '../document/export.ts';
import { casesToCsv, readingsToCsv, requestsToCsv } from './csv.ts';
import { reportDocument, type ReportOptions } from './document.ts';
import type { Format } from './formats.ts';
import { toJunit } from './junit.ts';
import type { Report } from './schema.ts';

/** What no report holds. Only the Markdown takes it, and only when the user asks for that. */
type PrivateText = Pick<ReportOptions, 'command' | 'diffs'>;

const DATA_WRITERS = {
  json: toJson,
  csv: casesToCsv,
  'requests-csv': requestsToCsv,
  'readings-csv': readingsToCsv,
  junit: toJunit,
};

export function reportExport(report: Report, format: Format, text: PrivateText = {}): Export {
  if (format === 'md') return exportOf(reportDocument(report, text), format);
  if (format === 'html') return exportOf(reportDocument(report, { isWhole: true }), format);
  return { text: DATA_WRITERS[format](report) };
}

export function exportReport(report: Report, format: Format, text?: PrivateText): string {
  return reportExport(report, format, text).text;
}
