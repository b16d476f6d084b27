import { InputError } from '#shared/base/input.ts';
import type { Handlers } from '#shared/fronts/ipc.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  | 'parseReading'
  | 'saveReading'
  | 'deleteReading'
  | 'planUsage'
  | 'readSessionFiles'
  | 'audit'
  | 'auditedSession'
  | 'eraseAudit';

export function readingHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { queries } = engine;
  return {
    parseReading: (entered) => queries.parseReading(entered),
    saveReading: (entered) =>
      engine.perform(({ env }) => queries.saveReading(entered, { env, adapter: engine.adapter })),
    deleteReading: (id) => queries.deleteReading(id),
    planUsage: (span) => queries.planUsage(span),
    async readSessionFiles(span) {
      const warnings = await engine.startInThread('audit', (env) =>
        queries.readSessionFiles(span, env),
      );
      const unread = warnings.find(({ code }) => code === 'file_unreadable');
      if (unread) throw new InputError(unread.message);
    },
    audit: (span) => engine.perform(({ env }) => queries.audit(span, env)),
    auditedSession: ({ session, span }) =>
      engine.perform(({ env }) => queries.auditedSession(session, span, env)),
    eraseAudit: () => queries.eraseAudit(),
  };
}
