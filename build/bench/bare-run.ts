// The runtime calls of a live run, with no checking, accounting or storing.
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
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import { INVOICE_THREAD } from '#shared/thread/invoice-thread.ts';
import { sessionMeta, type CachePolicy } from '#shared/thread/session-options.ts';
import { taggedSystemPrompt } from '#shared/thread/thread.ts';

const ANSWER = /^\{"jsonrpc":"2.0","id":\d+,"result"|"control_response"/;
const CHECKS = [
  ['--version'],
  ['--cli', '--version'],
  ['--cli', '--setting-sources=', 'auth', 'status', '--json'],
];
const POLICIES = ['runtime', 'runtime', 'off'] as const;

interface Started {
  ask: (message: object) => Promise<void>;
  end: () => Promise<unknown>;
}

class Calls {
  readonly #cwd: string;
  readonly #env: Record<string, string>;
  readonly #transcripts: Transcripts;
  readonly #systemPrompt = taggedSystemPrompt(INVOICE_THREAD, randomUUID());

  constructor({ env, temporary, config }: Operator, more: Record<string, string> = {}) {
    this.#cwd = join(temporary, randomUUID());
    this.#env = { ...env, ...more };
    this.#transcripts = new Transcripts(join(config, 'projects'), this.#cwd);
    mkdirSync(this.#cwd);
    shieldFromSettings(this.#cwd);
  }

  start(args: string[]): Started {
    const child = spawn(ADAPTER, args, {
      env: this.#env,
      cwd: this.#cwd,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const exit = once(child, 'exit');
    let onAnswer: (() => void) | undefined;
    createInterface(child.stdout).on('line', (line) => ANSWER.test(line) && onAnswer?.());
    return {
      ask: (message) =>
        new Promise((resolve) => {
          onAnswer = resolve;
          child.stdin.write(`${JSON.stringify(message)}\n`);
        }),
      end: () => (child.stdin.end(), exit),
    };
  }

  async askUsage(): Promise<void> {
    const query = this.start(USAGE_ARGUMENTS);
    await query.ask(USAGE_REQUEST);
    await query.end();
  }

  /** Gives the way to send the case's prompt and end its adapter. */
  async open(policy: CachePolicy): Promise<() => Promise<unknown>> {
    const { model } = DEFAULT_PROCEDURE;
    const sessionId = randomUUID();
    await this.#transcripts.write(sessionId, INVOICE_THREAD.history, model);
    const _meta = sessionMeta({ model, policy, systemPrompt: this.#systemPrompt, overridden: [] });
    const { ask, end } = this.start([]);
    const request = (id: number, method: string, params: object): Promise<void> =>
      ask({ jsonrpc: '2.0', id, method, params });
    await request(0, 'initialize', { protocolVersion: 1 });
    await request(1, 'session/load', { sessionId, cwd: this.#cwd, mcpServers: [], _meta });
    const prompt = [{ type: 'text', text: INVOICE_THREAD.prompt }];
    return () => request(2, 'session/prompt', { sessionId, prompt }).then(end);
  }
}

/** One call after another, each in its own process. */
export async function bareRun(operator: Operator): Promise<void> {
  const calls = new Calls(operator);
  for (const args of CHECKS) await calls.start(args).end();
  await calls.askUsage();
  for (const policy of POLICIES) await calls.open(policy).then((prompt) => prompt());
  await calls.askUsage();
}

/** As a careful author would: compiled modules kept, one usage query, and only the prompts in turn. */
export async function tunedRun(operator: Operator): Promise<void> {
  const calls = new Calls(operator, { NODE_COMPILE_CACHE: join(operator.temporary, 'compiled') });
  const query = calls.start(USAGE_ARGUMENTS);
  await Promise.all([...CHECKS.map((args) => calls.start(args).end()), query.ask(USAGE_REQUEST)]);
  for (const opening of POLICIES.map((policy) => calls.open(policy))) await (await opening)();
  await query.ask(USAGE_REQUEST);
  await query.end();
}
