// The runtime calls of a live run, one after another, with no checking, accounting or storing.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { shieldFromSettings } from '#engine/runtime/scratch.ts';
import { Transcripts } from '#engine/runtime/transcripts.ts';
import { USAGE_ARGUMENTS, USAGE_REQUEST } from '#engine/runtime/usage-query.ts';
import { ADAPTER, type Operator } from '#fixtures/operator.ts';
import { DEFAULT_PROCEDURE } from '#shared/defaults.ts';
import { sessionMeta } from '#shared/procedure/session-options.ts';
import { INVOICE_THREAD } from '#shared/thread/invoice-thread.ts';
import { taggedSystemPrompt } from '#shared/thread/thread.ts';

const ANSWER = /^\{"jsonrpc":"2.0","id":\d+,"result"|"control_response"/;

export async function bareRun({ env, temporary, config }: Operator): Promise<void> {
  const cwd = join(temporary, randomUUID());
  mkdirSync(cwd);
  shieldFromSettings(cwd);

  /** Sends each message once the one before is answered, then waits for the exit. */
  async function call(args: string[], ...messages: object[]): Promise<void> {
    const child = spawn(ADAPTER, args, { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
    const sendNext = (): unknown =>
      messages.length > 0
        ? child.stdin.write(`${JSON.stringify(messages.shift())}\n`)
        : child.stdin.end();
    createInterface(child.stdout).on('line', (line) => ANSWER.test(line) && sendNext());
    sendNext();
    await once(child, 'exit');
  }

  await call(['--version']);
  await call(['--cli', '--version']);
  await call(['--cli', '--setting-sources=', 'auth', 'status', '--json']);
  await call(USAGE_ARGUMENTS, USAGE_REQUEST);

  const { model } = DEFAULT_PROCEDURE;
  const systemPrompt = taggedSystemPrompt(INVOICE_THREAD, randomUUID());
  const transcripts = new Transcripts(join(config, 'projects'), cwd);
  for (const policy of ['runtime', 'runtime', 'off'] as const) {
    const sessionId = randomUUID();
    await transcripts.write(sessionId, INVOICE_THREAD.history, model);
    const _meta = sessionMeta({ model, policy, systemPrompt, overridden: [] });
    const requests = Object.entries({
      initialize: { protocolVersion: 1 },
      'session/load': { sessionId, cwd, mcpServers: [], _meta },
      'session/prompt': { sessionId, prompt: [{ type: 'text', text: INVOICE_THREAD.prompt }] },
    });
    await call(
      [],
      ...requests.map(([method, params], id) => ({ jsonrpc: '2.0', id, method, params })),
    );
  }
  await call(USAGE_ARGUMENTS, USAGE_REQUEST);
}
