import { useState, type JSX } from 'react';
import { shortThreadWarning } from '#shared/cache/minimum.ts';
import { DEFAULT_PROCEDURE } from '#shared/defaults.ts';
import { LIMITS } from '#shared/limits.ts';
import { plannedRequests } from '#shared/procedure/cases.ts';
import { plural } from '#shared/text.ts';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Fold } from '../../components/content.tsx';
import { Tick } from '../../components/fields.tsx';
import { useFlow } from '../../state/flow.ts';
import { useProcedure, useThreadCharacters } from '../../state/procedure.ts';
import { setOptions } from '../../state/steps.ts';
import { CandidateTick, MinReuse, WholeNumber } from './option-fields.tsx';

function ProcedureOptions(): JSX.Element {
  const options = useFlow((flow) => flow.options);
  return (
    <>
      <CandidateTick />
      <Tick
        label="Compare with native continuation"
        hint="Four more requests measure what reconstruction costs."
        checked={options.continuation}
        onChange={(continuation) => setOptions({ continuation, rebuild_context: false })}
      />
      {options.continuation && (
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
  const { options, choices } = useFlow();
  const requests = plannedRequests(useProcedure());
  const short = shortThreadWarning(useThreadCharacters());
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
      <FileChoice kind="thread" otherwise="The built-in invoice thread" />
      {short && <Notice tone="warning">{short.message}</Notice>}
      <output className="muted">This run makes {plural(requests, 'model request')}.</output>
    </Fold>
  );
}
