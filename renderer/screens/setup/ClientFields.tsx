import { useState, type JSX } from 'react';
import { LIMITS } from '#shared/base/limits.ts';
import type { Mode } from '#shared/run/modes.ts';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Fold } from '../../components/content.tsx';
import { TextArea, TextField, Tick } from '../../components/fields.tsx';
import { useFlow } from '../../state/flow.ts';
import { setClient } from '../../state/form.ts';
import { CandidateTick, MinReuse, WholeNumber } from './option-fields.tsx';

export function ClientFields({ mode }: { mode: Mode }): JSX.Element {
  const { client, options, choices } = useFlow();
  const [isUnusual] = useState(
    options.candidate ||
      client.ownPrograms ||
      client.runtimeEnv !== '' ||
      client.copy !== '' ||
      'replies' in choices ||
      choices.unreadable?.replies !== undefined,
  );
  return (
    <>
      <TextField
        label="Command"
        hint="It must send two prompts in one conversation. To watch an editor such as Zed, leave it blank."
        placeholder="e.g. npm test"
        value={client.commandLine}
        onChange={(commandLine) => setClient({ commandLine })}
      />
      <FileChoice kind="folder" otherwise="It runs in your home folder" />
      {mode === 'live' && (
        <WholeNumber
          label="Request limit"
          min={1}
          max={LIMITS.watchRequests}
          value={client.maxRequests}
          onChange={(maxRequests) => setClient({ maxRequests })}
        />
      )}
      {mode !== 'live' && (
        <Tick
          label="Test under stress"
          hint="As in real use, the model thinks and calls a tool, and each restart meets a new date, an edited CLAUDE.md and a new git status. To change the git status, one empty file is added to your project until the watch ends."
          checked={client.stress}
          onChange={(stress) => setClient({ stress })}
        />
      )}
      <Fold title="More options" open={isUnusual}>
        <TextArea
          label="Variables for Claude Code"
          hint="One NAME=VALUE on each line, to try a fix without editing your client."
          rows={2}
          value={client.runtimeEnv}
          onChange={(runtimeEnv) => setClient({ runtimeEnv })}
        />
        {mode !== 'live' && (
          <TextArea
            label="Copy from your home folder"
            hint="A rehearsal has a home folder of its own. List what your client needs there, one path on each line, such as ~/.config/nvim."
            rows={2}
            value={client.copy}
            onChange={(copy) => setClient({ copy })}
          />
        )}
        {mode === 'live' ? (
          <CandidateTick />
        ) : (
          <Tick
            label="Also run my own MCP servers and hooks"
            hint="They change the prompt, so the rehearsal is closer to real use. They really run."
            checked={client.ownPrograms}
            onChange={(ownPrograms) => setClient({ ownPrograms })}
          />
        )}
        <MinReuse />
        {mode !== 'live' && (
          <FileChoice kind="replies" otherwise="The simulator answers in plain text" />
        )}
      </Fold>
    </>
  );
}
