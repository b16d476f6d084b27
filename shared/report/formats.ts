import { keysOf } from '../base/collections.ts';

export const FORMATS = {
  md: { label: 'Markdown', extension: 'md', use: 'For an issue or a pull request' },
  json: { label: 'JSON', extension: 'json', use: 'For scripts' },
  html: { label: 'HTML', extension: 'html', use: 'One page, with the charts' },
  csv: { label: 'Cases CSV', extension: 'csv', use: 'A row for each case' },
  'requests-csv': {
    label: 'Requests CSV',
    extension: 'requests.csv',
    use: 'A row for each request',
  },
  'readings-csv': { label: 'Readings CSV', extension: 'readings.csv', use: 'Your plan’s meters' },
  junit: { label: 'JUnit', extension: 'xml', use: 'For CI' },
} as const;

export type Format = keyof typeof FORMATS;

export function formatOfFile(path: string | undefined): Format | undefined {
  return keysOf(FORMATS).findLast((one) => path?.endsWith(`.${FORMATS[one].extension}`));
}
