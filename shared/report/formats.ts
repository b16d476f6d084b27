import { keysOf } from '../base/collections.ts';

export const FORMATS = {
  md: { label: 'Markdown', extension: 'md' },
  json: { label: 'JSON', extension: 'json' },
  html: { label: 'HTML', extension: 'html' },
  csv: { label: 'Cases CSV', extension: 'csv' },
  'requests-csv': { label: 'Requests CSV', extension: 'requests.csv' },
  'readings-csv': { label: 'Readings CSV', extension: 'readings.csv' },
  junit: { label: 'JUnit', extension: 'xml' },
} as const;

export type Format = keyof typeof FORMATS;

export function formatOfFile(path: string | undefined): Format | undefined {
  return keysOf(FORMATS).findLast((one) => path?.endsWith(`.${FORMATS[one].extension}`));
}
