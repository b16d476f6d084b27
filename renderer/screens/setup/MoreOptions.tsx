import { useState, type JSX } from 'react';
import { plural } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { plannedRequests } from '#shared/procedure/cases.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import { FileChoice } from '../../components/FileChoice.tsx';
import { ThreadWarnings } from '../../components/ThreadWarnings.tsx';
import { Fold } from '../../components/content.tsx';
import { TextField, Tick } from '../../components/fields.tsx';
import { update, useFlow } from '../../state/flow.ts';
import { adoptThread, setOptions } from '../../state/form.ts';
import { useProcedure } from '../../state/procedure.ts';
import { CandidateTick, MinReuse, WholeNumber } from './option-fields.tsx';

function ProcedureOptions(): JSX.Element {
  const options = useFlow((flow) => flow.options);
  return (
    <>
      {options.mode === 'live' && <CandidateTick />}
      <Tick
        label="Compare with native continuation"
        hint="Four more requests measure what reconstruction costs."
        checked={options.continuation}
        onChange={(continuation) => setOptions({ continuation })}
      />
      {(options.continuation || options.grow > 0) && (
        <Tick
          label="Rebuild the runtime’s context too"
          hint="Keeps the lines that Claude Code adds between messages."
          checked={options.rebuild_context}
          onChange={(rebuild_context) => setOptions({ rebuild_context })}
        />
      )}
      <div className="row even">
        <WholeNumber
          label="Repeats"
          min={1}
          max={LIMITS.repeat}
          value={options.repeat}
          onChange={(repeat) => setOptions({ repeat })}
        />
        <WholeNumber
          label="Growing queries"
          min={0}
          max={LIMITS.grow}
          value={options.grow}
          onChange={(grow) => setOptions({ grow })}
        />
      </div>
      <div className="row even">
        <MinReuse />
        <WholeNumber
          label="Time limit, s"
          min={1}
          max={LIMITS.timeoutSeconds}
          value={Math.ceil(options.timeout_seconds)}
          onChange={(timeout_seconds) => setOptions({ timeout_seconds })}
        />
      </div>
    </>
  );
}

export function MoreOptions(): JSX.Element {
  const { options, choices, expected } = useFlow();
  const requests = plannedRequests(useProcedure());
  // Options that an earlier run left on must not hide.
  const [isUnusual] = useState(
    requests > plannedRequests(DEFAULT_PROCEDURE) || options.candidate || 'thread' in choices,
  );

  return (
    <Fold title="More options" open={isUnusual}>
      {options.mode === 'replay' ? (
        <FileChoice kind="recording" otherwise="The shipped one, from a rehearsal" />
      ) : (
        <ProcedureOptions />
      )}
      <FileChoice kind="thread" otherwise="The built-in invoice thread" onChange={adoptThread} />
      {choices.thread && (
        <TextField
          label="Expected answer"
          hint={
            choices.thread.expected === null
              ? 'Without one, the answer is not checked.'
              : 'In place of the file’s own.'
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
