import {
  client,
  type AnyMessage,
  type ClientContext,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';

const permissionSchema = z
  .object({ options: z.array(z.object({ optionId: z.string(), kind: z.string() })) })
  .catch({ options: [] });

function refuse({ options }: z.infer<typeof permissionSchema>): RequestPermissionResponse {
  // Not "reject_always": the agent might save that in the operator's settings.
  const rejection = options.find(({ kind }) => kind === 'reject_once');
  return {
    outcome: rejection
      ? { outcome: 'selected', optionId: rejection.optionId }
      : { outcome: 'cancelled' },
  };
}

export interface Client {
  agent: ClientContext;
  deliver: (message: AnyMessage) => void;
  close: () => void;
}

/** An ACP client that grants nothing. It has no file or terminal methods, so those are refused too. */
export function connectClient(send: (message: AnyMessage) => void): Client {
  const inbox = new TransformStream<AnyMessage, AnyMessage>();
  const writer = inbox.writable.getWriter();
  const connection = client({ name: 'acp-qualify' })
    .onRequest('session/request_permission', permissionSchema, ({ params }) => refuse(params))
    .connect({ readable: inbox.readable, writable: new WritableStream({ write: send }) });
  return {
    agent: connection.agent,
    deliver: (message) => void writer.write(message).catch(() => {}),
    close: () => connection.close(),
  };
}
