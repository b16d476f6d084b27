// Holds one adapter's log against the answers that it passed on, to see whether the count can be trusted.
import type { Fault } from '#shared/messages/fault.ts';
import type { Ledger } from '#shared/requests/ledger.ts';
import type { PromptTap } from '../trace/prompt-tap.ts';
import type { TraceSink } from '../trace/tap.ts';
import type { RequestLog } from './request-log.ts';

export interface RequestRecorder extends TraceSink {
  ledger: Ledger;
  prompts: PromptTap;
}

export class CountedLog {
  readonly log: RequestLog;
  /** It follows each new request and each heartbeat, so that the gate can judge the count. */
  onChange = (): void => {};
  readonly #connection: number;
  readonly #recorder: RequestRecorder;
  readonly #onClose: () => void;
  /** What was known at the last heartbeat, and has to be in both logs by the next. */
  #due = { answers: 0, lines: 0 };
  #isBehind = false;

  constructor(log: RequestLog, connection: number, recorder: RequestRecorder, onClose: () => void) {
    this.log = log;
    this.#connection = connection;
    this.#recorder = recorder;
    this.#onClose = onClose;
  }

  /**
   * For a watched session, whose titles, subagents and permission checks show only in the logs.
   * Claude Code writes its first debug lines as it starts, long before any answer.
   */
  silenceFault(): Fault | null {
    const isSilent = this.#isBehind || (!this.log.hasDebugLines && this.#answers() > 0);
    if (!isSilent) return null;
    return {
      code: 'count_unreliable',
      detail: 'Claude Code received an answer to a request that it had not logged',
    };
  }

  beat(): void {
    const { log } = this;
    log.read();
    this.#isBehind ||= Math.min(log.files, log.lines) < this.#due.answers;
    log.countWithoutFiles(this.#due.lines);
    this.#due = { answers: this.#answers(), lines: log.lines };
    this.onChange();
  }

  close(): void {
    this.log.close();
    const { hasDebugLines, lines, files } = this.log;
    if (hasDebugLines && lines + files === 0)
      this.#recorder.append({ type: 'nothing_left', connection: this.#connection });
    this.#onClose();
  }

  #answers(): number {
    return this.#recorder.ledger.running.answersOn(this.#connection);
  }
}
