import { basename } from 'node:path';
import { clipboard } from 'electron';
import { writeText } from '#engine/files.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import type { Exportable, Handlers } from '#shared/ipc.ts';
import { compareReports, comparisonToMarkdown } from '#shared/report/compare.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { askPathToSave } from '../dialogs.ts';
import { openUsageSettings } from '../menu.ts';
import type { Workshop } from '../workshop.ts';

type Names = 'preview' | 'save' | 'copy' | 'openUsageSettings';

/** The ways in which anything leaves the console. */
export function exportHandlers(workshop: Workshop): Pick<Handlers, Names> {
  function preview(document: Exportable): string {
    switch (document.of) {
      case 'run':
        return exportReport(workshop.reportOf(document.id), document.format);
      case 'comparison':
        return comparisonToMarkdown(
          compareReports(workshop.reportOf(document.baseline), workshop.reportOf(document.run)),
        );
      case 'agents':
        return exportAgents(workshop.context.store.agents.list().map(agentReport), document.format);
    }
  }

  return {
    preview,
    async save(document) {
      const text = preview(document);
      const stem = document.of === 'run' ? workshop.reportOf(document.id).id : document.of;
      const path = await askPathToSave(
        workshop.window,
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
