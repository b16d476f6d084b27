import { useState, type JSX } from 'react';
import { parseCommandLine } from '#shared/agents/command-line.ts';
import { messageOf } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Fold } from '../../components/content.tsx';
import { TextArea, TextField, Tick } from '../../components/fields.tsx';
import { runtimeEnvOf, useFlow, type ClientOptions } from '../../state/flow.ts';
import { setClient } from '../../state/form.ts';
import { CandidateTick, MinReuse, WholeNumber } from './option-fields.tsx';

/** Why the client cannot be watched as it is described. */
export function clientProblem(client: ClientOptions): string | null {
  try {
    parseCommandLine(client.commandLine);
    parseRuntimeEnv(runtimeEnvOf(client));
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

export function ClientFields(): JSX.Element {
  const { client, options, choices } = useFlow();
  const [isUnusual] = useState(
    options.candidate ||
      client.ownPrograms ||
      client.runtimeEnv !== '' ||
      client.copy !== '' ||
      'replies' in choices,
  );
  return (
    <>
      <TextField
        label="Command"
        hint="It should ask at least twice. Leave it blank to get a command for your editor instead."
        placeholder="e.g. sh scenario.sh"
        value={client.commandLine}
        onChange={(commandLine) => setClient({ commandLine })}
      />
      <FileChoice kind="folder" otherwise="It runs in your home folder" />
      {options.mode === 'live' && (
        <WholeNumber
          label="Requests at most"
          min={1}
          max={LIMITS.watchRequests}
          value={client.maxRequests}
          onChange={(maxRequests) => setClient({ maxRequests })}
        />
      )}
      {options.mode !== 'live' && (
        <Tick
          label="Make real life happen"
          hint="At each restart it is a new day, CLAUDE.md was edited and the git status has changed. The model thinks, and reads README.md. For the git status, an empty file lies in your project until the watch ends."
          checked={client.stress}
          onChange={(stress) => setClient({ stress })}
        />
      )}
      <Fold title="More options" open={isUnusual}>
        <TextArea
          label="Variables for Claude Code"
          hint="One NAME=VALUE on each line, to try a remedy without editing your client."
          rows={2}
          value={client.runtimeEnv}
          onChange={(runtimeEnv) => setClient({ runtimeEnv })}
        />
        {options.mode !== 'live' && (
          <TextArea
            label="Copy from your home folder"
            hint="A rehearsal has a home folder of its own. List what your client needs there, one path on each line, such as ~/.config/nvim."
            rows={2}
            value={client.copy}
            onChange={(copy) => setClient({ copy })}
          />
        )}
        {options.mode === 'live' ? (
          <CandidateTick />
        ) : (
          <Tick
            label="Also run my own MCP servers and hooks"
            hint="They shape real prompts, and they are programs."
            checked={client.ownPrograms}
            onChange={(ownPrograms) => setClient({ ownPrograms })}
          />
        )}
        <MinReuse />
        {options.mode !== 'live' && (
          <FileChoice kind="replies" otherwise="The simulator answers in plain text" />
        )}
      </Fold>
    </>
  );
}
