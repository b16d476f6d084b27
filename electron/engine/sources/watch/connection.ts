// One adapter that a watched client has started: every message passes here, and feeds the trace.
import { addAbortListener } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { Stop, whatHappened, type Fault } from '#shared/messages/fault.ts';
import { formatCount } from '#shared/base/figures.ts';
import { messageOf, tryJson } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { newConnection } from '#shared/requests/connection.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import { breachOf, refusalOf, type SpendRules } from '#shared/spending/gate.ts';
import type { Direction } from '#shared/trace/events.ts';
import { SESSION_OPENERS } from '#shared/trace/kept-client.ts';
import { linesOf, type Line } from '../../base/lines.ts';
import { GRACE_MS } from '../../platform/child.ts';
import type { AdapterBackend } from '../../launch/backend.ts';
import { RunAdapters } from '../../launch/run-adapters.ts';
import { Recorder } from '../../trace/recorder.ts';
import { Tap } from '../../trace/tap.ts';
import { ContextLines } from './context-lines.ts';
import { fieldsOf, type Fields } from './fields.ts';
import { gitStatusOf } from './git-status.ts';
import { bringTranscript } from './home/transcript.ts';
import { WatchIsolation } from './isolation.ts';
import { RawMessageFilter } from './raw-messages.ts';
import type { RelayCall } from './relay.ts';

/** Longer than the adapter takes to end by itself, so that the client sees its own exit code. */
const EXIT_GRACE_MS = 5_000;
const REFUSED = -32_603;

/** What the relay adds to a client's sessions in a trial of a fix, besides variables. */
export interface TrialAdditions {
  options: Fields;
  lines: ContextLines;
}

export interface Watched {
  recorder: Recorder<ConversationRecord>;
  adapters: RunAdapters;
  isolation: WatchIsolation;
  trial: TrialAdditions | undefined;

  rules: SpendRules;
  /** Aborts when the watch ends, for whatever reason. */
  ending: AbortSignal;
  /** Aborts when every runtime has to be killed at once. */
  halted: AbortSignal;
  /** Ends the watch, and halts it. */
  stop: (fault: Fault) => void;
  onRefusal: (what: string, fault: Fault) => void;

  onInvalidLine: () => void;
}

/** A line holds one message, or a batch of them. Null if it is no JSON-RPC at all. */
function messagesIn({ bytes }: Line): Fields[] | null {
  const value = tryJson(z.unknown(), bytes.toString().trim());
  return typeof value === 'object' && value !== null ? [value].flat().map(fieldsOf) : null;
}

/** The line's own bytes, unless a message in it was changed or taken out. */
function lineFor(line: Line, original: Fields[], passed: Fields[]): Buffer | string {
  const isSame =
    passed.length === original.length && passed.every((message, at) => message === original[at]);
  if (isSame) return line.isEnded ? Buffer.concat([line.bytes, Buffer.from('\n')]) : line.bytes;
  return passed.map((message) => `${JSON.stringify(message)}\n`).join('');
}

/** Newer releases of Claude Code try a new model with a request of one token. */
function changesModel({ method, params }: Fields): boolean {
  return (
    method === 'session/set_model' ||
    (method === 'session/set_config_option' && fieldsOf(params).configId === 'model')
  );
}

function asksModel(message: Fields): boolean {
  const { method, params } = message;
  return (
    changesModel(message) ||
    method === 'session/prompt' ||
    method === '_session/goal' ||
    (typeof method === 'string' && 'prompt' in fieldsOf(params))
  );
}

/** These give the adapter another host and credentials for it. */
function changesProvider({ method, params }: Fields): boolean {
  return (
    method === 'providers/set' ||
    ((method === 'authenticate' || method === 'auth/login') &&
      String(fieldsOf(params).methodId).startsWith('gateway'))
  );
}

function linesFrom(source: AsyncIterable<Buffer>): AsyncIterable<Line> {
  const limit = formatCount(LIMITS.watchLineBytes);
  return linesOf(
    source,
    LIMITS.watchLineBytes,
    () => new Stop('watch_too_large', `A line was over ${limit} bytes`),
  );
}

/** Gives the adapter's exit code. */
export async function relayConnection(
  watched: Watched,
  backend: AdapterBackend,
  call: RelayCall,
): Promise<number> {
  const { recorder, isolation, rules, ending, halted } = watched;
  const { ledger, record, redactor } = recorder;
  const number = ledger.connections.length;
  const tap = new Tap(number, redactor, recorder);
  const connection = ledger.connections[number] ?? newConnection();
  const rawMessages = new RawMessageFilter();
  const { guard, live } = watched.adapters.supervision;
  const requests = live?.logFor(number);
  const adapter = guard.startChild(
    isolation.adapterProgram(backend, call, requests?.log),
    (text) => void call.write('stderr', text),
  );
  function enforceRules(): void {
    const breach = breachOf(rules, ledger, connection) ?? requests?.silenceFault();
    if (breach) watched.stop(breach);
  }
  if (requests) requests.onChange = enforceRules;
  let isDismissed = false;
  const dismiss = (graceMs: number): void => {
    isDismissed = true;
    void adapter.end(graceMs);
  };

  async function refuse({ id }: Fields, why: string): Promise<null> {
    tap.omit('sent', 'refused by ACP Qualify');
    const error = { code: REFUSED, message: `ACP Qualify: ${why}` };
    if (id !== undefined)
      await call.write('stdout', `${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`);
    return null;
  }

  async function fromClient(message: Fields): Promise<Fields | null> {
    const fault: Fault | null = changesProvider(message)
      ? { code: 'payer_changed', detail: 'The client asked for a different API provider' }
      : asksModel(message)
        ? refusalOf(rules, ledger, connection)
        : null;
    if (fault) {
      watched.onRefusal(changesModel(message) ? 'A change of model' : 'A prompt', fault);
      return refuse(message, whatHappened(fault));
    }
    tap.sent(message);

    if (record.options.mode === 'live' && asksModel(message)) await recorder.flush();
    if (!SESSION_OPENERS.includes(message.method as string)) return message;

    const params = fieldsOf(message.params);
    rawMessages.noteOpening(message);
    try {
      const cwd = typeof params.cwd === 'string' ? params.cwd : call.cwd;
      if (backend.mode === 'rehearsal') {
        const sessionId = typeof params.sessionId === 'string' ? params.sessionId : '';
        const transcript = await bringTranscript(watched.adapters.stage, sessionId, cwd, call);
        await watched.trial?.lines.beforeOpening(transcript);
      }
      const status = await gitStatusOf(cwd, call.env);
      recorder.append({
        type: 'workspace',
        connection: number,
        fingerprint: redactor.fingerprint(status),
      });
      const _meta = await isolation.sessionMeta(backend, params._meta, cwd, requests?.log);
      return { ...message, params: { ...params, _meta } };
    } catch (error) {
      return refuse(message, `The session’s settings cannot be read: ${messageOf(error)}`);
    }
  }

  function fromAdapter(message: Fields): Fields | null {
    requests?.log.read();
    tap.received(message);
    enforceRules();
    return rawMessages.lets(message) ? message : null;
  }

  async function* passing(
    source: AsyncIterable<Buffer>,
    direction: Direction,
  ): AsyncGenerator<Buffer | string> {
    for await (const line of linesFrom(source)) {
      if (recorder.trace.length > LIMITS.watchEvents) {
        throw new Stop(
          'watch_too_large',
          `It had over ${formatCount(LIMITS.watchEvents)} messages`,
        );
      }
      const original = messagesIn(line);
      if (!original && line.bytes.toString().trim()) {
        tap.omit(direction, 'line that is not JSON-RPC');
        watched.onInvalidLine();
      }
      const passed: Fields[] = [];
      for (const message of original ?? []) {
        const kept = direction === 'sent' ? await fromClient(message) : fromAdapter(message);
        if (kept) passed.push(kept);
      }
      const bytes = lineFor(line, original ?? [], passed);
      if (bytes.length > 0) yield bytes;
    }
  }

  const onError = (error: unknown): void => {
    if (error instanceof Stop) watched.stop(error.fault);
  };
  const listening = [
    addAbortListener(ending, () => dismiss(GRACE_MS)),
    addAbortListener(halted, () => dismiss(0)),
  ];
  void pipeline(passing(call.stdin, 'sent'), adapter.stdin, { end: false })
    .catch(onError)
    .then(() => dismiss(EXIT_GRACE_MS));
  try {
    for await (const bytes of passing(adapter.stdout, 'received'))
      await call.write('stdout', bytes);
  } catch (error) {
    onError(error);
  }
  const { code, description } = await adapter.exit;
  for (const one of listening) one[Symbol.dispose]();
  requests?.close();
  await watched.trial?.lines.learn();
  tap.close(
    isDismissed || code === 0
      ? null
      : { code: 'adapter_exited', detail: redactor.scrubber.scrub(description) },
    adapter.stderr,
  );
  return code ?? 1;
}
