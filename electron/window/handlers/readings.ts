import type { Argument, Handlers, PlanUsage } from '#shared/fronts/ipc.ts';
import { recall, remember } from '../remembered.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  | 'parseReading'
  | 'saveReading'
  | 'waitingReading'
  | 'deleteReading'
  | 'listReadings'
  | 'allowReading'
  | 'planUsage'
  | 'auditedSession'
  | 'eraseAudit';

/** It holds for this launch even if it cannot be written down. */
let mayRead: boolean | undefined;

function allowReading(isAllowed: boolean): void {
  mayRead = isAllowed;
  remember('may-read-session-files', isAllowed);
}

export function planUsageOf(engine: WindowEngine, view: Argument<'planUsage'>): Promise<PlanUsage> {
  mayRead ??= recall('may-read-session-files') === true;
  if (!mayRead) return engine.queries.metersAlone(view.span);
  return engine.inShell((env) => engine.queries.planUsage(view, env));
}

export function readingHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { queries } = engine;
  return {
    parseReading: (entered) => queries.parseReading(entered),
    saveReading: (entered) =>
      engine.perform(({ env }) => queries.saveReading(entered, { env, adapter: engine.adapter })),
    waitingReading: () => queries.waitingReading(),
    deleteReading: (id) => queries.deleteReading(id),
    listReadings: (span) => queries.listReadings(span),
    allowReading: () => allowReading(true),
    planUsage: (view) => planUsageOf(engine, view),
    auditedSession: ({ session, span }) =>
      engine.inShell((env) => queries.auditedSession(session, span, env)),
    eraseAudit() {
      allowReading(false);
      return queries.eraseAudit();
    },
  };
}
