import { readingOfEvent } from '#shared/plan-usage/from-runtime.ts';
import { Stop, throwIfFault } from '#shared/reasons.ts';
import { mayStart } from '#shared/run/judge.ts';
import { isAnotherDay } from '#shared/run/measures.ts';
import { overageFault } from '#shared/run/payer.ts';
import { startedSessions } from '#shared/run/record.ts';
import { newSession } from '#shared/usage/session.ts';
import type { AgentMessage } from '#shared/wire/agent-message.ts';
import { converse } from '../acp/conversation.ts';
import { Intake } from '../acp/intake.ts';
import { spendGuard } from '../claude/guard.ts';
import { stopOf, type Context } from '../context.ts';
import type { RecordedConnection } from '../replay/recording.ts';
import type { Stage } from '../stage/stage.ts';
import type { Journal } from './journal.ts';
import type { Job } from './order.ts';
import { Scripts } from './scripts.ts';

/** The windows in a rate-limit event are a reading taken during the run. */
function keepWindows(message: AgentMessage, journal: Journal): void {
  if (!('params' in message) || message.method !== '_claude/sdkMessage') return;
  const event = message.params.message;
  if (event.type !== 'rate_limit_event') return;
  journal.addReading(readingOfEvent(event.rate_limit_info, new Date()), 'during');
}

/** Runs the cases one after another, each in a new process, and yields what each one said. */
export async function* runCases(
  { scrubber }: Context,
  stage: Stage,
  { thread, options, tag }: Job,
  journal: Journal,
): AsyncGenerator<RecordedConnection> {
  const { run, signal } = journal;
  const scripts = new Scripts(stage, thread, options, tag);
  const intake = new Intake(scrubber);

  for (const [position, record] of run.cases.entries()) {
    if (!mayStart(run, record.id)) return;
    if (signal.aborted) throw stopOf(signal);
    throwIfFault(overageFault(options, startedSessions(run)));
    if (isAnotherDay(run, new Date().toDateString())) throw new Stop('date_changed');

    const session = newSession();
    const script = await scripts.prepare(record.id, session);
    const peer = stage.connect();
    record.session = session;
    journal.soon();
    const { steps, log } = await journal.whileGuarding(() =>
      converse({
        peer,
        script,
        guard: spendGuard(session, options, run.set_aside),
        session,
        intake,
        timeoutSeconds: options.timeout_seconds,
        signal,
        onPrompt: journal.flush,
        onMessage(message, logSoFar) {
          if (stage.plan) keepWindows(message, journal);
          journal.trackLog(position, logSoFar);
        },
      }),
    );
    const seen = stage.simulator?.inspect(script.prompts);
    record.inspection = seen?.inspection ?? null;
    session.ended = true;
    journal.trackLog(position, () => ({
      ...log,
      block_texts: seen?.texts.map(scrubber.scrub) ?? [],
    }));
    journal.soon();
    yield { steps, fault: session.fault };
  }
}
