import { formatCount } from '../base/figures.ts';
import { table, type TableBlock } from '../document/blocks.ts';

export const DOWNLOAD =
  'Each release is installed with your own npm, and takes up to about 400 MB.';

export interface Release {
  version: string;
  installed: boolean;
  /** Null where neither the registry nor an install says. */
  claude_code: string | null;
  /** On disk; null unless it is installed. */
  bytes: number | null;
}

export interface Catalogue {
  /** Oldest first. */
  releases: Release[];
  /** Why only the installed ones are listed. */
  problem: string | null;
}

export function formatSize(bytes: number | null): string {
  return bytes === null ? '–' : `${formatCount(Math.ceil(bytes / 1e6))} MB`;
}

export function releaseTable(releases: Release[]): TableBlock {
  return table('Releases', {
    head: ['Release', 'Claude Code', 'Installed'],
    rows: releases.map((one) => [one.version, one.claude_code ?? 'unknown', formatSize(one.bytes)]),
    firstFigure: 2,
  });
}
