// A thread's tools, which reach the prompt as any client's do: through MCP. None of them runs.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Stop } from '#shared/messages/fault.ts';
import type { SessionChoices } from '#shared/thread/session-options.ts';
import type { ThreadMessage, Tool } from '#shared/thread/thread.ts';
import type { Backend } from '../../launch/backend.ts';

const LISTING_TIMEOUT_MS = 30_000;

export interface SessionTools {
  session: SessionChoices['tools'];
  /** Waits until the session's runtime has the tools, so that no prompt leaves without them. */
  untilListed: () => Promise<void>;
}

export interface OfferedTools {
  /** Gives earlier calls the names that the tools have in the prompt. */
  renameCalls: (history: ThreadMessage[]) => ThreadMessage[];
  forSession: () => SessionTools;
  close: () => void;
}

/** The runtime names a tool mcp__server__tool. One that has such a name already keeps it. */
function placeOf(name: string): { server: string; name: string } {
  const [, server = 'thread', own = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { server, name: own };
}

function renamed({ role, content }: ThreadMessage, tools: Tool[]): ThreadMessage {
  if (typeof content === 'string') return { role, content };
  const blocks = content.map((block) => {
    const tool = block.type === 'tool_use' && tools.find(({ name }) => name === block.name);
    if (!tool) return block;
    const { server, name } = placeOf(tool.name);
    return { ...block, name: `mcp__${server}__${name}` };
  });
  return { role, content: blocks };
}

export async function offerTools(
  backend: Backend,
  tools?: Tool[],
): Promise<OfferedTools | undefined> {
  if (!tools || backend.mode === 'replay') return undefined;
  // Few runs need the SDK, which is slow to load.
  const [{ Server }, { StreamableHTTPServerTransport }, { ListToolsRequestSchema }] =
    await Promise.all([
      import('@modelcontextprotocol/sdk/server/index.js'),
      import('@modelcontextprotocol/sdk/server/streamableHttp.js'),
      import('@modelcontextprotocol/sdk/types.js'),
    ]);
  const servers = Map.groupBy(tools, ({ name }) => placeOf(name).server);
  const endpoints = new Map<string | undefined, { name: string; onListed: () => void }>();

  const http = createServer((request, response) => {
    const endpoint = endpoints.get(request.url);
    if (!endpoint || request.method !== 'POST')
      return void response.writeHead(endpoint ? 405 : 404).end();
    const { name, onListed } = endpoint;
    const server = new Server({ name, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => {
      onListed();
      const listed = servers.get(name)?.map(({ input_schema: inputSchema, ...tool }) => ({
        ...tool,
        name: placeOf(tool.name).name,
        inputSchema,
      }));
      return { tools: listed ?? [] };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    server
      .connect(transport)
      .then(() => transport.handleRequest(request, response))
      .catch(() => response.destroy());
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const { no_proxy, NO_PROXY = no_proxy } = backend.program.env;
  const direct = [NO_PROXY ?? [], '127.0.0.1'].flat().join();

  function forSession(): SessionTools {
    const offers = [...servers.keys()].map((name) => {
      // Any program on this machine can reach the port, and the tools are the operator's own.
      const path = `/${randomUUID()}`;
      const listing = new Promise<void>((onListed) => endpoints.set(path, { name, onListed }));
      return { name, listing, server: { type: 'http', url: origin + path, alwaysLoad: true } };
    });
    const listed = Promise.all(offers.map(({ listing }) => listing));
    return {
      session: {
        mcpServers: Object.fromEntries(offers.map(({ name, server }) => [name, server])),
        env: { NO_PROXY: direct, no_proxy: direct },
      },
      async untilListed() {
        if (!(await Promise.race([listed, sleep(LISTING_TIMEOUT_MS, null, { ref: false })])))
          throw new Stop('tools_unlisted');
      },
    };
  }

  return {
    renameCalls: (history) => history.map((message) => renamed(message, tools)),
    forSession,
    close: () => http.close().closeAllConnections(),
  };
}
