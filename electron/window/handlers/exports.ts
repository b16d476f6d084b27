import { basename } from 'node:path';
import { clipboard } from 'electron';
import { writeText } from '#engine/base/files.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import { InputError } from '#shared/base/input.ts';
import { compareReports, comparisonDocument } from '#shared/comparison/compare.ts';
import { exportOf, type Export } from '#shared/document/export.ts';
import type { Exportable, Handlers } from '#shared/fronts/ipc.ts';
import { exportAudit } from '#shared/report/audit-export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { searchDocument } from '#shared/trials/document.ts';
import { askPathToSave } from '../dialogs.ts';
import { openUsageSettings } from '../menu.ts';
import type { WindowEngine } from '../window-engine.ts';
import { planUsageOf } from './readings.ts';

type Names = 'preview' | 'save' | 'copy' | 'openUsageSettings';

/** The ways in which anything leaves the console. */
export function exportHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  async function preview(wanted: Exportable): Promise<Export> {
    switch (wanted.of) {
      case 'run':
        return engine.queries.exportRun(engine.unstored(wanted.id) ?? wanted.id, wanted.format);
      case 'comparison': {
        const baseline = await engine.reportOf(wanted.baseline);
        const comparison = compareReports(baseline, await engine.reportOf(wanted.run));
        return exportOf(comparisonDocument(comparison), wanted.format);
      }
      case 'search': {
        const result = await engine.queries.openSearch(wanted.id);
        return exportOf(searchDocument(result, 'export'), wanted.format);
      }
      case 'audit': {
        const { files, chart } = await planUsageOf(engine, wanted);
        if (!files) throw new InputError('The session files have not been read.');
        return exportAudit(files.audit, wanted.format, { readAt: files.read_at, chart });
      }
      case 'agents':
        return exportAgents((await engine.queries.agents()).map(agentReport), wanted.format);
    }
  }

  return {
    preview,
    async save(wanted) {
      const { text } = await preview(wanted);
      const stem = wanted.of === 'run' ? wanted.id : wanted.of;
      const path = await askPathToSave(
        engine.window,
        `acp-qualify-${stem}.${FORMATS[wanted.format].extension}`,
      );
      if (!path) return null;
      await writeText(path, text, 'The export');
      return { name: basename(path) };
    },
    copy: (text) => clipboard.writeText(text),
    openUsageSettings,
  };
}
