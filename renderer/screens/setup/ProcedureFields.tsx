import { useState, type JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { plannedRequests } from '#shared/procedure/cases.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import type { Mode } from '#shared/run/modes.ts';
import { FileChoice } from '../../components/FileChoice.tsx';
import { ThreadWarnings } from '../../components/ThreadWarnings.tsx';
import { Fold } from '../../components/content.tsx';
import { TextField, Tick } from '../../components/fields.tsx';
import { update, useFlow } from '../../state/flow.ts';
import { adoptThread, setOptions } from '../../state/form.ts';
import { useProcedure } from '../../state/procedure.ts';
import { CandidateTick, MinReuse, WholeNumber } from './option-fields.tsx';

function ProcedureOptions({ mode }: { mode: Mode }): JSX.Element {
  const options = useFlow((flow) => flow.options);
  return (
    <>
      {mode === 'live' && <CandidateTick />}
      <Tick
        label="Compare with a resumed session"
        hint="Four more requests measure what rebuilding the history costs, against resuming Claude Code’s own session."
        checked={options.continuation}
        onChange={(continuation) => setOptions({ continuation })}
      />
      {(options.continuation || options.grow > 0) && (
        <Tick
          label="Rebuild Claude Code’s own lines too"
          hint="The rebuilt history then has the lines that Claude Code adds between messages."
          checked={options.rebuild_context}
          onChange={(rebuild_context) => setOptions({ rebuild_context })}
        />
      )}
      <div className="row even">
        <WholeNumber
          label="Repeats"
          hint="Of the rebuilt request."
          min={1}
          max={LIMITS.repeat}
          value={options.repeat}
          onChange={(repeat) => setOptions({ repeat })}
        />
        <WholeNumber
          label="Further prompts"
          hint="They grow the history."
          min={0}
          max={LIMITS.grow}
          value={options.grow}
          onChange={(grow) => setOptions({ grow })}
        />
      </div>
      <div className="row even">
        <MinReuse />
        <WholeNumber
          label="Timeout (seconds)"
          hint="For each request."
          min={1}
          max={LIMITS.timeoutSeconds}
          value={Math.ceil(options.timeout_seconds)}
          onChange={(timeout_seconds) => setOptions({ timeout_seconds })}
        />
      </div>
    </>
  );
}

function MoreOptions({ mode }: { mode: Mode }): JSX.Element {
  const { options, choices, expected } = useFlow();
  const requests = plannedRequests(useProcedure(mode));
  // Options that an earlier run left on must not hide.
  const [isUnusual] = useState(
    requests > plannedRequests(DEFAULT_PROCEDURE) ||
      options.candidate ||
      'thread' in choices ||
      'recording' in choices ||
      Object.keys(choices.unreadable ?? {}).length > 0,
  );

  return (
    <Fold title="More options" open={isUnusual}>
      {mode === 'replay' ? (
        <FileChoice kind="recording" otherwise="The built-in recording" />
      ) : (
        <ProcedureOptions mode={mode} />
      )}
      <FileChoice kind="thread" otherwise="The built-in invoice thread" onChange={adoptThread} />
      {choices.thread && (
        <TextField
          label="Expected answer"
          hint={
            choices.thread.expected === null
              ? 'If you leave it blank, the answer is not checked.'
              : 'It replaces the expected answer in the file.'
          }
          placeholder={choices.thread.expected ?? undefined}
          value={expected}
          onChange={(text) => update({ expected: text })}
        />
      )}
      <ThreadWarnings />
      <output className="muted">This run makes {plural(requests, 'model request')}.</output>
    </Fold>
  );
}

export function ProcedureFields({ mode }: { mode: Mode }): JSX.Element {
  const isReplay = mode === 'replay';
  return (
    <>
      <TextField
        label="Model"
        hint={
          isReplay ? 'The recording fixes the model.' : 'Any name or alias that Claude Code knows.'
        }
        value={useProcedure(mode).model}
        disabled={isReplay}
        onChange={(text) => setOptions({ model: text.trim() })}
      />
      <MoreOptions mode={mode} />
    </>
  );
}
