import { basename } from 'node:path';
import { clipboard } from 'electron';
import { writeText } from '#engine/base/files.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import type { Exportable, Handlers } from '#shared/fronts/ipc.ts';
import { InputError } from '#shared/base/input.ts';
import { exportAudit } from '#shared/report/audit-export.ts';
import { compareReports, comparisonToMarkdown } from '#shared/comparison/compare.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { renderMarkdown } from '#shared/document/markdown.ts';
import { searchDocument } from '#shared/trials/document.ts';
import { askPathToSave } from '../dialogs.ts';
import { openUsageSettings } from '../menu.ts';
import type { WindowEngine } from '../window-engine.ts';
import { planUsageOf } from './readings.ts';

type Names = 'preview' | 'save' | 'copy' | 'openUsageSettings';

/** The ways in which anything leaves the console. */
export function exportHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  async function preview(document: Exportable): Promise<string> {
    switch (document.of) {
      case 'run':
        return engine.queries.exportReport(
          engine.unstored(document.id) ?? document.id,
          document.format,
        );
      case 'comparison':
        return comparisonToMarkdown(
          compareReports(
            await engine.reportOf(document.baseline),
            await engine.reportOf(document.run),
          ),
        );
      case 'search':
        return renderMarkdown(
          searchDocument(await engine.queries.openSearch(document.id), 'export'),
        );
      case 'audit': {
        const { files, chart } = await planUsageOf(engine, document);
        if (!files) throw new InputError('The session files have not been read.');
        return exportAudit(files.audit, document.format, { readAt: files.read_at, chart });
      }
      case 'agents':
        return exportAgents((await engine.queries.agents()).map(agentReport), document.format);
    }
  }

  return {
    preview,
    async save(document) {
      const text = await preview(document);
      const stem = document.of === 'run' ? document.id : document.of;
      const path = await askPathToSave(
        engine.window,
        `acp-qualify-${stem}.${FORMATS[document.format].extension}`,
      );
      if (!path) return null;
      await writeText(path, text, 'The export');
      return { name: basename(path) };
    },
    copy: (text) => clipboard.writeText(text),
    openUsageSettings,
  };
}
