import { resolve } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { wireText } from '#shared/trace/keep.ts';
import { capture, type Output } from '../platform/capture.ts';
import type { Program } from '../platform/child.ts';
import { withArguments } from './adapter.ts';

export const CHECK_TIMEOUT_MS = 60_000;

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: wireText,
  apiProvider: wireText,
  apiKeySource: wireText,
  subscriptionType: wireText,
  email: wireText,
  orgId: wireText,
  orgName: wireText,
  projectsDirectory: wireText,
});
export type LoginStatus = z.infer<typeof statusSchema>;

/** Asks Claude Code who is logged in, and teaches the scrubber that account's identifiers. */
export async function askLogin(
  adapter: Program,
  scrubber: Scrubber,
  signal?: AbortSignal,
  flags: string[] = [],
): Promise<{ status: LoginStatus | null; output: Output }> {
  // With no setting sources, the answer holds for an isolated session.
  const program = withArguments(
    adapter,
    '--cli',
    '--setting-sources=',
    ...flags,
    'auth',
    'status',
    '--json',
  );
  const output = await capture(program, { timeoutMs: CHECK_TIMEOUT_MS, signal });
  // Logged out, it exits with 1 and still prints its status.
  const status = tryJson(statusSchema, output.stdout);
  scrubber.learn(status?.email, '[email]');
  scrubber.learn(status?.orgName, '[organisation]');
  scrubber.learn(status?.orgId, '[id]');
  if (status?.projectsDirectory) {
    status.projectsDirectory = resolve(adapter.cwd, status.projectsDirectory);
  }
  return { status, output };
}
