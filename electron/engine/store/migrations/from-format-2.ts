// Format 2 kept a run's stop and exit code in its record, and had an event for each source of requests.
import type { DatabaseSync } from 'node:sqlite';
import { z } from 'zod';
import type { Agent } from '#shared/agents/probe.ts';
import type { Fault } from '#shared/messages/fault.ts';
import { tryJson } from '#shared/base/input.ts';
import { buildReport } from '#shared/report/build.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { runRecordSchema, type RunRecord } from '#shared/run/record.ts';
import type { RequestEvent, TraceEvent } from '#shared/trace/events.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';
import { labelOf, type EncodedPrompt } from '#shared/trace/prompt.ts';
import { agentKey } from '../agent-key.ts';
import { INSERT_REQUESTS, requestRowsOf } from '../request-rows.ts';
import { SummedConnections, type SummedEvent } from './summed-connections.ts';

type OldRequest = Pick<RequestEvent, 'session' | 'purpose'> & {
  message: ApiMessage;
  at: number | null;
};

type OldEvent =
  | TraceEvent
  | SummedEvent
  | (OldRequest & {
      type: 'served';
      prompt: EncodedPrompt;
      quotes: string | null;
      reply: string | null;
    })
  | (OldRequest & { type: 'logged'; continues: string | null });

type OldRecord = RunRecord & { stop: Fault | null; exit_code?: number | null };

function migratedTrace(events: OldEvent[]): TraceEvent[] {
  const summed = new SummedConnections();
  const replies = new Map<string | null, string | null>();
  const logged = new Map<string, { message: ApiMessage }>();
  return events.flatMap((event): TraceEvent | TraceEvent[] => {
    switch (event.type) {
      case 'migrated':
        return summed.eventsOf(event);
      case 'block':
        return {
          ...event,
          block: { ...event.block, label: labelOf(event.block.role, event.block.text ?? '') },
        };
      case 'served': {
        const { quotes, reply, ...request } = event;
        replies.set(event.message.id, reply);
        return {
          ...request,
          type: 'request',
          quotes: replies.get(quotes) ?? undefined,
          replies: reply ? [reply] : [],
        };
      }
      case 'logged': {
        const { continues, ...rest } = event;
        const request = { ...rest, type: 'request' as const, transcript: { follows: continues } };
        // Each line of a message that gave other counters was an event of its own.
        const earlier = logged.get(event.message.id);
        if (!earlier) logged.set(event.message.id, request);
        else if (
          Number(event.message.usage?.output_tokens) >= Number(earlier.message.usage?.output_tokens)
        )
          earlier.message = event.message;
        return earlier ? [] : request;
      }
      default:
        return event;
    }
  });
}

function migrateRun(
  sqlite: DatabaseSync,
  id: string,
  { stop, exit_code, ...old }: OldRecord,
  verdict: RunSummary['verdict'],
): void {
  const rows = sqlite.prepare('SELECT events FROM traces WHERE run = ? ORDER BY position').all(id);
  const parts = rows.map(({ events }) =>
    tryJson(z.custom<OldEvent[]>(Array.isArray), String(events)),
  );
  const record = runRecordSchema.safeParse({
    ...old,
    earlier_verdict: verdict === 'running' ? undefined : verdict,
  }).data;
  // An entry that was already unreadable stays as it is, and does not hold up the others.
  if (!record || !parts.every((part) => part !== null)) return;
  const at = Date.parse(old.ended_at ?? old.started_at);
  const trace: TraceEvent[] = [
    ...migratedTrace(parts.flat()),
    ...(typeof exit_code === 'number'
      ? [{ type: 'client_exited' as const, code: exit_code, at }]
      : []),
    ...(stop ? [{ type: 'stopped' as const, fault: stop, at }] : []),
  ];
  sqlite.prepare('DELETE FROM traces WHERE run = ?').run(id);
  sqlite.prepare('INSERT INTO traces (run, events) VALUES (?, ?)').run(id, JSON.stringify(trace));
  sqlite.prepare('UPDATE runs SET record = ? WHERE id = ?').run(JSON.stringify(record), id);
  sqlite.prepare(INSERT_REQUESTS).run(id, requestRowsOf(buildReport(record, Ledger.of(trace), [])));
}

export function migrateFromFormat2(sqlite: DatabaseSync): void {
  const runs = `SELECT id, record, summary ->> 'verdict' AS verdict FROM runs WHERE json_valid(record) AND json_valid(summary)`;
  for (const { id, record, verdict } of sqlite.prepare(runs).all())
    migrateRun(
      sqlite,
      String(id),
      JSON.parse(String(record)) as OldRecord,
      verdict as RunSummary['verdict'],
    );
  for (const { key, agent } of sqlite
    .prepare('SELECT key, agent FROM agents WHERE json_valid(agent)')
    .all()) {
    const { probe, ...rest } = JSON.parse(String(agent)) as Agent;
    const migrated = { ...rest, probe: probe && { ...probe, trace: migratedTrace(probe.trace) } };
    sqlite
      .prepare('UPDATE agents SET key = ?, agent = ? WHERE key = ?')
      .run(
        migrated.built_in ? agentKey(migrated) : String(key),
        JSON.stringify(migrated),
        String(key),
      );
  }
}
