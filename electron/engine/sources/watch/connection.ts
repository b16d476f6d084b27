// One adapter that a watched client has started: every message passes here, and feeds the trace.
import { addAbortListener } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { Stop, messageFor, type Fault } from '#shared/fault.ts';
import { formatCount } from '#shared/figures.ts';
import { messageOf, tryJson } from '#shared/input.ts';
import { LIMITS } from '#shared/limits.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import { breachOf, refusalOf, type SpendRules } from '#shared/spending/gate.ts';
import type { Direction } from '#shared/trace/events.ts';
import { SESSION_OPENERS } from '#shared/trace/kept-client.ts';
import { newConnection } from '#shared/trace/session.ts';
import { linesOf, type Line } from '../../lines.ts';
import { Child, GRACE_MS } from '../../process/child.ts';
import { Recorder } from '../../trace/recorder.ts';
import { Redactor } from '../../trace/redactor.ts';
import { Tap } from '../../trace/tap.ts';
import { WatchIsolation, fieldsOf, type Fields } from './isolation.ts';
import { RawMessageFilter } from './raw-messages.ts';
import type { RelayCall } from './relay.ts';

/** Longer than the adapter takes to end by itself, so that the client sees its own exit code. */
const EXIT_GRACE_MS = 5_000;
const REFUSED = -32_603;

export interface Watched {
  recorder: Recorder<ConversationRecord>;
  redactor: Redactor;
  isolation: WatchIsolation;

  rules: SpendRules;
  /** Aborts when the watch ends, for whatever reason. */
  ending: AbortSignal;
  /** Ends the watch. */
  stop: (fault: Fault) => void;
  /** Awaited before a session is opened. */
  onOpening: (params: Fields, call: RelayCall) => Promise<void>;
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

function asksModel({ method, params }: Fields): boolean {
  return (
    method === 'session/prompt' ||
    method === '_session/goal' ||
    (typeof method === 'string' && 'prompt' in fieldsOf(params))
  );
}

/** These give the adapter another host and credentials for it. */
function changesProvider({ method, params }: Fields): boolean {
  return (
    method === 'providers/set' ||
    (method === 'authenticate' && String(fieldsOf(params).methodId).startsWith('gateway'))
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
export async function relayConnection(watched: Watched, call: RelayCall): Promise<number> {
  const { recorder, redactor, isolation, rules, ending } = watched;
  const { ledger, record } = recorder;
  const number = ledger.connections.length;
  const tap = new Tap(number, redactor, recorder);
  const connection = ledger.connections[number] ?? newConnection();
  const rawMessages = new RawMessageFilter();
  const adapter = new Child(
    isolation.adapterProgram(call),
    (text) => void call.write('stderr', text),
  );
  let isDismissed = false;
  const dismiss = (graceMs: number): void => {
    isDismissed = true;
    void adapter.end(graceMs);
  };

  async function refuse({ id }: Fields, why: string): Promise<null> {
    tap.omit('sent', 'refused by the console');
    const error = { code: REFUSED, message: `ACP Qualify: ${why}` };
    if (id !== undefined)
      await call.write('stdout', `${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`);
    return null;
  }

  async function fromClient(message: Fields): Promise<Fields | null> {
    const fault: Fault | null = changesProvider(message)
      ? { code: 'payer_changed', detail: 'The client asked for another provider' }
      : asksModel(message)
        ? refusalOf(rules, ledger, connection)
        : null;
    if (fault) {
      record.stop ??= fault;
      return refuse(message, messageFor(fault, 'terminal'));
    }
    tap.sent(message);

    if (record.options.mode === 'live' && asksModel(message)) await recorder.flush();
    if (!SESSION_OPENERS.includes(message.method as string)) return message;

    const params = fieldsOf(message.params);
    rawMessages.noteOpening(message);
    try {
      await watched.onOpening(params, call);
      const _meta = await isolation.sessionMeta(
        params._meta,
        typeof params.cwd === 'string' ? params.cwd : call.cwd,
      );
      return { ...message, params: { ...params, _meta } };
    } catch (error) {
      return refuse(message, `The session’s settings cannot be read: ${messageOf(error)}`);
    }
  }

  function fromAdapter(message: Fields): Fields | null {
    tap.received(message);
    const breach = breachOf(rules, connection);
    if (breach) {
      dismiss(0);
      record.stop ??= breach;
    }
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
  const listening = addAbortListener(ending, () => dismiss(GRACE_MS));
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
  listening[Symbol.dispose]();
  tap.close(
    isDismissed || code === 0
      ? null
      : { code: 'adapter_exited', detail: redactor.scrubber.scrub(description) },
    adapter.stderr,
  );
  return code ?? 1;
}

/** For `--version` and `--cli`, which speak no ACP. Live, nothing that could reach a model passes. */
export async function relayCommand(
  { isolation, ending, recorder }: Watched,
  call: RelayCall,
): Promise<number> {
  const isHarmless =
    !call.args.includes('--cli') ||
    call.args.some((arg) => /^(?:auth|--version|-v|--help|-h)$/.test(arg));
  if (
    recorder.record.options.mode === 'live' &&
    (!isHarmless || call.args.some((arg) => /^(?:-p|--print)$/.test(arg)))
  ) {
    await call.write(
      'stderr',
      'ACP Qualify: a live watch cannot count what Claude Code’s own command line spends, so it does not run it.\n',
    );
    return 1;
  }
  const child = new Child(
    isolation.adapterProgram(call),
    (text) => void call.write('stderr', text),
  );
  const listening = addAbortListener(ending, () => void child.end(0));
  pipeline(call.stdin, child.stdin).catch(() => {});
  for await (const bytes of child.stdout) await call.write('stdout', bytes as Buffer);
  const { code } = await child.exit;
  listening[Symbol.dispose]();
  return code ?? 1;
}
