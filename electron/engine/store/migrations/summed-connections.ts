// Format 1 kept a connection as its sums. These are the events that lead to the same sums.
import { tryJson } from '#shared/base/input.ts';
import { labelOf, type Event, type Fault, type Fields, type ProtocolLog } from './frozen.ts';

interface SummedTurn {
  sent_at: string;
  local_date: string | null;
  request_ids: string[];
  requests_begun: number;
  answer: string;
  stop_reason: string | null;
  error: { code: number; kind: string | null; message: string } | null;
  result: { is_error: boolean; http_status: number | null; cut: boolean } | null;
  token_fields: Record<string, Fields | undefined>;
  context: { used: number | null; size: number | null } | null;
  cost: Fields | null;
}

interface SessionUsage {
  native_session_id: string | null;
  requests: Record<string, Fields>;
  runtime: {
    usage: Fields | null;
    model_usage: Record<string, Fields>;
    estimated_cost_usd: number | null;
  };
}

interface SummedBlock {
  role: string;
  characters: number;
  tokens: number;
  digest: string;
  marked: boolean;
  fate: string;
}

export interface SummedConnection {
  session: {
    overage: 'possible' | 'in_use' | null;
    agent_version: string | null;
    fault: Fault | null;
    ended: boolean;
    usage: SessionUsage;
    resolved_model: string | null;
    turns: SummedTurn[];
    refused_methods: string[];
  };
  inspection: { blocks: SummedBlock[]; extra_requests: Fields[] } | null;
  log: ProtocolLog | null;
}

/** How format 2 held one. */
export interface SummedEvent extends Event {
  type: 'migrated';
  connection: number;
  at: number;
  summary: SummedConnection;
}

type Timed = Event & { at: number };
type Summed = SummedConnection['session'];

const SECTIONS = ['settings', 'tool', 'instructions'];

function sdk(message: Fields): Fields {
  return { method: '_claude/sdkMessage', params: { message } };
}

function resultOf({ result }: SummedTurn, { runtime }: SessionUsage): Fields[] {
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

function receivedIn(turn: SummedTurn, id: number, { usage, resolved_model }: Summed): Fields[] {
  const { answer, context, cost, token_fields: fields, error, stop_reason: stopReason } = turn;
  const answers = turn.request_ids.map((alias) => {
    const { model, stop_reason, ...counters } = usage.requests[alias] ?? {};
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
  const opening: Fields[] = [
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
    const message = tryJson({ parse: (value) => value as Fields }, whole);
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
  readonly #links = new Map<string, number>();
  readonly #numbers = new Map<string, number>();

  eventsOf({ connection, at, summary }: SummedEvent): Event[] {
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

  /** Format 3 stored a run of blocks once, as links that later prompts share. */
  #chainOf(blocks: number[]): { after: number | null; added: number[] } {
    const chain = { after: null as number | null, added: [] as number[] };
    let last: number | null = null;
    for (const block of blocks) {
      const key: string = `${last} ${block}`;
      const known = this.#links.get(key);
      if (known === undefined) chain.added.push(block);
      else chain.after = known;
      last = known ?? this.#links.size;
      this.#links.set(key, last);
    }
    return chain;
  }

  #promptOf({ inspection, session, log }: SummedConnection): (Fields & { type: string })[] {
    const id = session.turns.at(-1)?.request_ids.at(-1);
    if (!inspection) return [];
    const facts: (Fields & { type: string })[] = inspection.extra_requests.map((request) => ({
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
    const sections = Map.groupBy(blocks, ({ role }) =>
      SECTIONS.includes(role) ? role : 'messages',
    );
    const prompt = {
      marks: inspection.blocks.flatMap(({ marked }, index) => (marked ? index : [])),
      read_through: inspection.blocks.findLastIndex(({ fate }) => fate === 'read'),
      cached_through: inspection.blocks.findLastIndex(({ fate }) => fate !== 'uncached'),
      chains: [...sections.values()].map((section) =>
        this.#chainOf(section.map(({ number }) => number)),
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
