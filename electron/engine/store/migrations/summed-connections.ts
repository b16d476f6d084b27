// Format 1 kept a connection as its sums. These are the events that lead to the same sums.
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import type { Connection, Session, Turn } from '#shared/requests/connection.ts';
import { unreportedUsage, type SessionUsage } from '#shared/requests/usage.ts';
import type { ConnectionEvent, Fact, OtherRequest, TraceEvent } from '#shared/trace/events.ts';
import type { AgentMessage } from '#shared/trace/kept-agent.ts';
import type { ClientMessage } from '#shared/trace/kept-client.ts';
import type { SdkMessage } from '#shared/trace/kept-sdk.ts';
import { PromptEncoder, labelOf, sectionsOf, type Block } from '#shared/trace/prompt.ts';
import type { ProtocolLog } from '#shared/trace/protocol-log.ts';

interface SummedTurn extends Omit<
  Turn,
  'order' | 'sent_at' | 'question' | 'replies' | 'quotes' | 'answers' | 'token_fields'
> {
  sent_at: string;
  request_ids: string[];
  token_fields: Partial<Turn['token_fields']>;
}

export interface SummedConnection {
  session: Pick<Session, 'overage'> &
    Pick<Connection, 'agent_version' | 'fault' | 'ended'> & {
      usage: SessionUsage;
      resolved_model: string | null;
      turns: SummedTurn[];
      refused_methods: string[];
    };
  inspection: {
    blocks: (Pick<Block, 'role' | 'characters' | 'tokens' | 'digest'> & {
      marked: boolean;
      fate: string;
    })[];
    extra_requests: OtherRequest[];
  } | null;
  log: ProtocolLog | null;
}

/** How format 2 held one. */
export interface SummedEvent {
  type: 'migrated';
  connection: number;
  at: number;
  summary: SummedConnection;
}

type Timed = ConnectionEvent & { at: number };
type Summed = SummedConnection['session'];

function sdk(message: SdkMessage): AgentMessage {
  return { method: '_claude/sdkMessage', params: { message } };
}

function resultOf({ result }: SummedTurn, { runtime }: SessionUsage): AgentMessage[] {
  if (!result) return [];
  const modelUsage = Object.entries(runtime.model_usage).map(([model, used]) => [
    model,
    {
      inputTokens: used.input_tokens,
      cacheCreationInputTokens: used.cache_creation_input_tokens,
      cacheReadInputTokens: used.cache_read_input_tokens,
      outputTokens: used.output_tokens,
      costUSD: used.estimated_cost_usd,
    },
  ]);
  return [
    sdk({
      type: 'result',
      is_error: result.is_error,
      api_error_status: result.http_status,
      stop_reason: result.cut ? null : undefined,
      usage: runtime.usage,
      modelUsage: Object.fromEntries(modelUsage),
      total_cost_usd: runtime.estimated_cost_usd,
    }),
  ];
}

function receivedIn(
  turn: SummedTurn,
  id: number,
  { usage, resolved_model }: Summed,
): AgentMessage[] {
  const { answer, context, cost, token_fields: fields, error, stop_reason: stopReason } = turn;
  const answers = turn.request_ids.map((alias) => {
    const { model, stop_reason, ...counters } = usage.requests[alias] ?? unreportedUsage();
    return sdk({ type: 'assistant', message: { id: alias, model, stop_reason, usage: counters } });
  });
  const updates = [
    {
      sessionUpdate: 'usage_update',
      used: context?.used,
      size: context?.size,
      cost,
      usage: fields.usage_update ?? {},
    },
    { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: answer } },
  ] as const;
  const ending = {
    stopReason,
    usage: fields.prompt_response,
    _meta: { quota: { token_count: fields.meta_quota } },
  };
  return [
    ...(resolved_model ? [sdk({ type: 'system', subtype: 'init', model: resolved_model })] : []),
    ...Array.from({ length: turn.requests_begun }, () =>
      sdk({ type: 'system', subtype: 'status', status: 'requesting' }),
    ),
    ...answers,
    ...updates.map((update) => ({ method: 'session/update' as const, params: { update } })),
    ...resultOf(turn, usage),
    ...(error
      ? [
          {
            id,
            error: { code: error.code, message: error.message, data: { errorKind: error.kind } },
          },
        ]
      : []),
    ...(stopReason ? [{ id, result: ending }] : []),
  ];
}

function fromSums(session: Summed, at: number): Timed[] {
  const { agent_version: version, usage, turns, overage, refused_methods } = session;
  const sessionId = usage.native_session_id;
  const opening: AgentMessage[] = [
    { id: 0, result: { sessionId, agentInfo: version ? { name: '', version } : null } },
    ...refused_methods.map((method) => ({ id: 0, method })),
    ...(overage
      ? [
          sdk({
            type: 'rate_limit_event',
            rate_limit_info: { overageStatus: 'allowed', isUsingOverage: overage === 'in_use' },
          }),
        ]
      : []),
  ];
  return [
    { type: 'sent', message: { id: 0, method: 'session/new' }, at },
    ...opening.map((message): Timed => ({ type: 'received', message, at })),
    ...turns.flatMap((turn, index): Timed[] => {
      const [id, sent] = [index + 1, Date.parse(turn.sent_at)];
      const prompt = { id, method: 'session/prompt', params: { sessionId } };
      return [
        { type: 'sent', message: prompt, local_date: turn.local_date ?? undefined, at: sent },
        ...receivedIn(turn, id, session).map((message): Timed => ({
          type: 'received',
          message,
          at: sent,
        })),
      ];
    }),
  ];
}

/** A log that is whole is the messages themselves. Null for one that was cut. */
function fromLog(
  { entries, dropped }: ProtocolLog,
  { turns }: Summed,
  start: number,
): Timed[] | null {
  const dates = turns.map(({ local_date }) => local_date ?? undefined);
  const events = entries.map(({ ms, direction, title, body }): Timed | null => {
    const at = start + ms;
    const [, kind = title, count = 1] = /^(.*) ×(\d+)$/.exec(title) ?? [];
    if (!body) return { type: 'omitted', direction, kind, count: Number(count), at };
    // How a turn ended was in the title only.
    const subtype = /^_claude\/sdkMessage result (\w+)$/.exec(title)?.[1];
    const whole = subtype ? body.replace('"type":"result"', `$&,"subtype":"${subtype}"`) : body;
    const message = tryJson(z.custom<ClientMessage & AgentMessage>(), whole);
    return (
      message && {
        type: direction,
        message,
        ...(title === 'session/prompt' && { local_date: dates.shift() }),
        at,
      }
    );
  });
  return dropped === 0 && events.every((event) => event !== null) ? events : null;
}

export class SummedConnections {
  readonly #encoder = new PromptEncoder();
  readonly #numbers = new Map<string, number>();

  eventsOf({ connection, at, summary }: SummedEvent): TraceEvent[] {
    const { session, log } = summary;
    const [first] = session.turns;
    const promptMs = log?.entries.find(({ title }) => title === 'session/prompt')?.ms ?? 0;
    const start = first ? Date.parse(first.sent_at) - promptMs : at;
    const messages = (log && fromLog(log, session, start)) ?? fromSums(session, start);
    const end = messages.at(-1)?.at ?? start;
    const closing: Timed[] = session.ended
      ? [{ type: 'closed', fault: session.fault, stderr: log?.stderr ?? '', at: end }]
      : [];
    const events: Timed[] = [{ type: 'opened', at: start }, ...messages, ...closing];
    return [
      ...events.map((event) => ({ ...event, connection })),
      ...this.#promptOf(summary).map((fact) => ({ ...fact, at: end })),
    ];
  }

  #promptOf({ inspection, session, log }: SummedConnection): Fact[] {
    const id = session.turns.at(-1)?.request_ids.at(-1);
    if (!inspection) return [];
    const facts: Fact[] = inspection.extra_requests.map((request) => ({
      type: 'unserved',
      request,
    }));
    const blocks = inspection.blocks.map(({ role, characters, tokens, digest }, index) => {
      if (!this.#numbers.has(digest)) {
        const text = log?.block_texts[index];
        this.#numbers.set(digest, this.#numbers.size);
        const block = {
          role,
          kind: 'text',
          characters,
          tokens,
          digest,
          fingerprint: digest,
          label: labelOf(role, text ?? ''),
          text,
        };
        facts.push({ type: 'block', block });
      }
      return { role, number: Number(this.#numbers.get(digest)) };
    });
    const prompt = {
      marks: inspection.blocks.flatMap(({ marked }, index) => (marked ? index : [])),
      read_through: inspection.blocks.findLastIndex(({ fate }) => fate === 'read'),
      cached_through: inspection.blocks.findLastIndex(({ fate }) => fate !== 'uncached'),
      chains: this.#encoder.encode(
        sectionsOf(blocks).map((section) => section.map(({ number }) => number)),
      ),
    };
    const request = {
      type: 'request',
      session: session.usage.native_session_id,
      purpose: 'prompt',
      prompt,
    } as const;
    return blocks.length > 0 ? [...facts, { ...request, message: id ? { id } : undefined }] : facts;
  }
}
