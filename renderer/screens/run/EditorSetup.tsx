import type { JSX } from 'react';
import { editorEntries } from '#shared/base/editors.ts';
import type { EditorSetup as Setup } from '#shared/fronts/jobs.ts';
import { Remedy } from '../../components/Notice.tsx';
import { Fold } from '../../components/content.tsx';

export function EditorSetup({ path, configFolder }: Setup): JSX.Element {
  return (
    <div className="stack tight">
      <Remedy
        message="Set this command as your editor’s agent, then send at least two prompts from the editor. The path never changes, so you only do this once."
        command={path}
      />
      <Fold title="Settings to paste into your editor">
        {editorEntries(path).map(({ editor, place, entry }) => (
          <Remedy key={editor} message={`${editor}, in ${place}:`} command={entry} />
        ))}
      </Fold>
      {configFolder && (
        <small>
          If your client writes Claude Code’s session files itself, start it with CLAUDE_CONFIG_DIR=
          {configFolder}
        </small>
      )}
    </div>
  );
}
