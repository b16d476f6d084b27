// The folder in which one adapter's Claude Codes log their requests. The console and the guard both read it.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { orUndefined } from '../platform/primitives.ts';

/** It makes Claude Code write each request and response into a file. */
export const BODY_LOG_VARIABLE = 'OTEL_LOG_RAW_API_BODIES';
export const DEBUG_FILE = 'debug.txt';

const DEPARTURE = /^\S+ \[DEBUG\] \[API REQUEST\] \/v1\/messages (?:\S+ )?source=(\S+)$/gm;

/** Permission checks and the test of a new model have this source, and get no file. */
export const SIDE_QUERY = 'side_query';

export function isRequestFile(name: string): boolean {
  return name.endsWith('.request.json');
}

export interface DebugLines {
  /** The source of each request that left. */
  sources: string[];
  /** Where the next read begins. */
  offset: number;
}

/** The whole lines that a file has gained since `offset`, and where they end. */
export function linesSince(path: string, offset: number): { text: string; offset: number } {
  const descriptor = orUndefined(() => openSync(path, 'r'));
  if (descriptor === undefined) return { text: '', offset };
  const bytes = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - offset));
  readSync(descriptor, bytes, { position: offset });
  closeSync(descriptor);
  const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
  return { text: whole.toString(), offset: offset + whole.length };
}

/** The debug log has a line for each request as it really leaves. */
export function readDebugLog(path: string, since: number): DebugLines {
  const { text, offset } = linesSince(path, since);
  return { sources: [...text.matchAll(DEPARTURE)].map(([, source = '']) => source), offset };
}
