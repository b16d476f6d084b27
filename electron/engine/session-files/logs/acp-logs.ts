// Files of ACP messages: JP's logs, and plain ones such as acpx prints.
import { z } from 'zod';
import { parseInput } from '#shared/base/input.ts';
import { isRpc } from '../entries.ts';
import type { Tap } from '../../trace/tap.ts';
import type { ImportFormat } from '../format.ts';

const AGENT_METHOD =
  /^(?:session\/(?:update|request_permission)$|fs\/|terminal\/|elicitation\/|_claude\/|_auth\/)/;

const jpLineSchema = z.object({
  connection: z.int(),
  from: z.enum(['jp', 'agent']),
  message: z.looseObject({}).refine(isRpc, 'is not a JSON-RPC message'),
});

export const JP_LOG: ImportFormat = {
  name: 'a JP log',
  matches: (line) => 'from' in line && 'message' in line,
  begin: (sink) => ({
    openFile() {
      const taps = new Map<number, Tap>();
      return {
        read(line) {
          const { connection, from, message } = parseInput(jpLineSchema, line, 'It');
          const tap = taps.get(connection) ?? sink.openConnection();
          taps.set(connection, tap);
          tap[from === 'jp' ? 'sent' : 'received'](message);
        },
        end: () => taps.forEach((tap) => tap.close(null)),
      };
    },
  }),
};

/** Its lines do not say who sent them, so that is worked out from their methods and ids. */
export const RPC_LOG: ImportFormat = {
  name: 'a log of JSON-RPC messages',
  matches: isRpc,
  begin: (sink) => ({
    openFile() {
      let tap: Tap | undefined;
      const askedByAgent = new Set<unknown>();
      return {
        read(line) {
          const { id, method } = line;
          if (!tap || method === 'initialize') {
            tap?.close(null);
            tap = sink.openConnection();
            askedByAgent.clear();
          }
          if (typeof method !== 'string') {
            // Each side numbers its own requests, and only a prompt's response has a stop reason.
            const endsTurn = 'stopReason' in Object(line.result);
            return void tap[!endsTurn && askedByAgent.delete(id) ? 'sent' : 'received'](line);
          }
          const isAgents = AGENT_METHOD.test(method);
          if (isAgents && id !== undefined) askedByAgent.add(id);
          if (!isAgents) askedByAgent.delete(id);
          tap[isAgents ? 'received' : 'sent'](line);
        },
        end: () => tap?.close(null),
      };
    },
  }),
};

const zedEntrySchema = z.object({
  _type: z.enum(['request', 'response', 'notification']),
  id: z.unknown().optional(),
  method: z.string(),
  params: z.unknown().optional(),
});

/** Zed's "Copy all messages" gives one array, in which a response has its result as `params`. */
export const ZED_LOG: ImportFormat = {
  name: 'Zed’s ACP log',
  matches: (line) => '_direction' in line,
  begin: (sink) => ({
    openFile(path) {
      const { read, end } = RPC_LOG.begin(sink).openFile(path);
      return {
        read(line) {
          const { _type, id, method, params } = parseInput(zedEntrySchema, line, 'It');
          const isError = 'code' in Object(params) && 'message' in Object(params);
          read(
            _type === 'response'
              ? { id, [isError ? 'error' : 'result']: params }
              : { id: id ?? undefined, method, params },
          );
        },
        end,
      };
    },
  }),
};
