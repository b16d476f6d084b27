// What the hook does to the Agent SDK in a rehearsed client. The client's files stay as they are.
import childProcess, { type ChildProcess } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** It lies beside the hook, and only in a rehearsal. */
export const SDK_ORDERS_FILE = 'sdk-orders.json';

export interface SdkOrders {
  /** The folder of the Agent SDK that replaces the client's own. */
  sdk?: string;
  /** What a trial adds to the options of each query. */
  options: Record<string, unknown>;
  /** Where the system prompt that each Claude Code was given is written down. */
  prompts: string;
}

const IN_THE_SDK = /.*\/node_modules\/@anthropic-ai\/claude-agent-sdk(?=\/)/;

/** The whole SDK is replaced, as a newer one passes flags that an older Claude Code lacks. */
function replaceSdk(folder: string): void {
  const replacement = pathToFileURL(folder).href;
  // An older Node.js lacks this. The report then says which version really ran.
  Module.registerHooks?.({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      return { ...found, url: found.url.replace(IN_THE_SDK, () => replacement) };
    },
  });
}

/** The SDK passes a query's options to Claude Code in the first control request. */
function amendOpening(line: string, pid: number | undefined, orders: SdkOrders): string {
  try {
    const message = JSON.parse(line) as { request: Record<string, unknown> };
    const { subtype, systemPrompt, appendSystemPrompt } = message.request;
    if (subtype !== 'initialize') return line;
    if (systemPrompt !== undefined || appendSystemPrompt !== undefined) {
      const given = JSON.stringify([systemPrompt, appendSystemPrompt]);
      appendFileSync(join(orders.prompts, String(pid)), given);
    }
    return `${JSON.stringify({ ...message, request: { ...message.request, ...orders.options } })}\n`;
  } catch {
    return line;
  }
}

function followInput({ stdin, pid, spawnargs }: ChildProcess, orders: SdkOrders): void {
  if (!stdin || !spawnargs.includes('--input-format')) return;
  const write = stdin.write.bind(stdin) as (...args: unknown[]) => boolean;
  stdin.write = (chunk: unknown, ...rest: unknown[]): boolean => {
    const mayOpen = typeof chunk === 'string' && chunk.includes('"initialize"');
    return write(mayOpen ? amendOpening(chunk, pid, orders) : chunk, ...rest);
  };
}

export function hookIntoSdk(orders: SdkOrders): void {
  if (orders.sdk) replaceSdk(orders.sdk);
  const { spawn } = childProcess;
  childProcess.spawn = ((...args: Parameters<typeof spawn>) => {
    const child = spawn(...args);
    followInput(child, orders);
    return child;
  }) as typeof spawn;
  Module.syncBuiltinESMExports();
}
