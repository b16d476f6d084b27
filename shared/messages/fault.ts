// How a reason travels: thrown, stored, and put into words.
import type { AdapterLocation } from '../base/commands.ts';
import { messageOf } from '../base/input.ts';
import { PINNED, type Pin } from '../base/pin.ts';
import { ADVICE, fixFor, type Front } from './advice.ts';
import { REASONS, type ReasonCode, type Verdict } from './reasons.ts';

/** Why something stopped, with what was seen. */
export interface Fault {
  code: ReasonCode;
  detail?: string;
  advice?: keyof typeof ADVICE;
}

export interface Reason extends Fault {
  /** In the terminal's words. */
  message: string;
  command?: string;
}

/** Without its fix, and so the same in the window, the terminal and a client's own output. */
export function whatHappened({ code, detail }: Fault, pin: Pin = PINNED): string {
  const { summary } = REASONS[code];
  const seen = detail && (/[.!?…]$/.test(detail) ? detail : `${detail}.`);
  return [typeof summary === 'string' ? summary : summary(pin), seen].filter(Boolean).join(' ');
}

export function messageFor(fault: Fault, front: Front, pin: Pin = PINNED): string {
  const fix = fault.advice ? ADVICE[fault.advice] : REASONS[fault.code].fix;
  return `${whatHappened(fault, pin)} ${fixFor(fix, front)}`;
}

export function explain(fault: Fault, adapter?: AdapterLocation, pin?: Pin): Reason {
  const { code, detail, advice } = fault;
  const command = REASONS[code].command?.(adapter);
  return {
    code,
    message: messageFor(fault, 'terminal', pin),
    ...(detail && { detail }),
    ...(advice && { advice }),
    ...(command && { command }),
  };
}

export function verdictOf(fault: Fault | null): Verdict {
  return fault ? REASONS[fault.code].verdict : 'passed';
}

/** Thrown to end work with a known reason. */
export class Stop extends Error {
  readonly fault: Fault;

  constructor(code: ReasonCode, detail?: string, advice?: Fault['advice']) {
    super(messageFor({ code, detail, advice }, 'terminal'));
    this.fault = { code, detail, advice };
  }
}

export function throwIfFault(fault: Fault | null): void {
  if (fault) throw new Stop(fault.code, fault.detail, fault.advice);
}

export interface Judgement<Status> {
  status: Status;
  fault: Fault | null;
}

export function windowMessageOf(error: unknown): string {
  return error instanceof Stop ? messageFor(error.fault, 'window') : messageOf(error);
}
