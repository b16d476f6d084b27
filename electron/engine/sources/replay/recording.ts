import { z } from 'zod';
import { InputError, parseInput, parseJsonInput } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { storedProcedureSchema } from '#shared/procedure/options.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { runtimeSchema } from '#shared/base/runtime.ts';
import { faultSchema } from '#shared/messages/fault-schemas.ts';
import { consentSchema } from '#shared/spending/consent.ts';
import { FIRST_RELEASE } from '#shared/thread/session-options.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import { readText } from '../../base/files.ts';

/** A request of the console's, or an agent's message as the trace keeps it. */
const recordedMessageSchema = z.union([
  z.strictObject({ sent: z.looseObject({}) }),
  z.strictObject({ received: z.looseObject({}) }),
]);
export type RecordedMessage = { sent: unknown } | { received: unknown };

const connectionSchema = z.object({
  steps: z.array(recordedMessageSchema) as z.ZodType<RecordedMessage[]>,
  /** Why the session ended early, if it did. */
  fault: faultSchema.nullable(),
});
export type RecordedConnection = z.infer<typeof connectionSchema>;

const recordingSchema = z.object({
  format: z.literal(1, 'must be 1; a higher one needs a newer ACP Qualify'),
  recorded_from: z.enum(['live', 'rehearsal']),
  tag: z.string().max(100),
  /** The procedure, under its name in the file. Everywhere else, a plan is a subscription. */
  plan: storedProcedureSchema,
  credits: consentSchema.shape.credits,
  thread_digest: z.string(),
  runtime: runtimeSchema,
  session_options: z.array(z.string()).default(FIRST_RELEASE.session_options),
  connections: z.array(connectionSchema).min(1),
  /** Why the run ended between sessions, if it did. */
  stop: faultSchema.nullable(),
});
export type Recording = z.infer<typeof recordingSchema>;

export async function readRecording(path: string): Promise<Recording> {
  const text = await readText(path, 'The recording', LIMITS.recordingBytes);
  return parseJsonInput(recordingSchema, text, 'The recording');
}

export async function shippedRecording(): Promise<Recording> {
  const file = await import('#fixtures/recordings/rehearsal.json', { with: { type: 'json' } });
  return parseInput(recordingSchema, file.default, 'The shipped recording');
}

export function refuseMismatch(what: string, recorded: unknown, asked: unknown): void {
  if (asked === undefined || asked === recorded) return;
  throw new InputError(
    `The recording does not match: its ${what} is ${JSON.stringify(recorded)}, not ${JSON.stringify(asked)}. Choose another recording, or rehearse instead.`,
  );
}

/** The parts of a trace that are needed in order to play it again. */
export function recordedConnections(trace: TraceEvent[]): RecordedConnection[] {
  const connections: RecordedConnection[] = [];
  const { connections: opened } = Ledger.of(trace);
  for (const event of trace) {
    if (
      !('connection' in event) ||
      event.connection === undefined ||
      opened[event.connection]?.is_waiting
    )
      continue;
    const connection = (connections[event.connection] ??= { steps: [], fault: null });
    if (event.type === 'sent' && event.message.id !== undefined)
      connection.steps.push({ sent: event.message });
    if (event.type === 'received') connection.steps.push({ received: event.message });
    if (event.type === 'closed') connection.fault = event.fault;
  }
  return connections;
}
