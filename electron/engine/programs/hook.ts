// Every Node.js program of a watched client loads this, by NODE_OPTIONS. If the program is the
// adapter, however it was found, the relay runs in its place. Any other is left alone, but for
// its use of the Agent SDK in a rehearsal.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { SDK_ORDERS_FILE, hookIntoSdk, type SdkOrders } from './sdk-hooks.ts';

const ADAPTER_PACKAGES = /^@(?:agentclientprotocol|zed-industries)\/claude-(?:agent|code)-acp$/;

function adapterScript(): string | undefined {
  try {
    const script = realpathSync(process.argv[1] ?? '');
    const folder = join(script, '../..');
    const { name, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
      name: string;
      bin: Record<string, string>;
    };
    return ADAPTER_PACKAGES.test(name) &&
      Object.values(bin).some((path) => join(folder, path) === script)
      ? script
      : undefined;
  } catch {
    return undefined;
  }
}

const script = adapterScript();
const orders = join(import.meta.dirname, SDK_ORDERS_FILE);
if (script) {
  process.env.ACP_QUALIFY_SCRIPT = script;
  Object.assign(Module, {
    runMain: () => createRequire(import.meta.filename)('./claude-agent-acp'),
  });
} else if (existsSync(orders)) {
  hookIntoSdk(JSON.parse(readFileSync(orders, 'utf8')) as SdkOrders);
}
