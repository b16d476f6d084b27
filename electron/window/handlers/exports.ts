import { basename } from 'node:path';
import { clipboard } from 'electron';
import { writeText } from '#engine/files.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import { InputError } from '#shared/input.ts';
import type { Exportable, Handlers } from '#shared/ipc.ts';
import { surveyToMarkdown } from '#shared/releases/survey.ts';
import { compareReports, comparisonToMarkdown } from '#shared/report/compare.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { askPathToSave } from '../dialogs.ts';
import { openUsageSettings } from '../menu.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names = 'preview' | 'save' | 'copy' | 'openUsageSettings';

/** The ways in which anything leaves the console. */
export function exportHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  function preview(document: Exportable): string {
    switch (document.of) {
      case 'run':
        return exportReport(engine.reportOf(document.id), document.format);
      case 'comparison':
        return comparisonToMarkdown(
          compareReports(engine.reportOf(document.baseline), engine.reportOf(document.run)),
        );
      case 'survey':
        if (!engine.survey) throw new InputError('No releases have been compared yet.');
        return surveyToMarkdown(engine.survey);
      case 'agents':
        return exportAgents(engine.context.store.agents.list().map(agentReport), document.format);
    }
  }

  return {
    preview,
    async save(document) {
      const text = preview(document);
      const stem = document.of === 'run' ? engine.reportOf(document.id).id : document.of;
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
