import type { JSX } from 'react';
import { arePromptsWorthALook } from '#shared/report/describe-cases.ts';
import type { Report } from '#shared/report/schema.ts';
import { Legend } from '../../components/Legend.tsx';
import { Problem } from '../../components/Notice.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';
import { Messages } from './Messages.tsx';
import { PromptStrip } from './PromptStrip.tsx';

const STRIP_LEGEND = {
  uncached: 'uncached',
  written: 'written',
  read: 'read',
  'mark-key': 'cache mark',
  'differs-key': 'first block that differs',
};

/** What the store keeps of a run and no export holds. */
export function Internals({ report }: { report: Report }): JSX.Element {
  const { data, error } = useReply('inspectRun', report.id);
  const cases = (data ?? []).map((internals, index) => ({ ...report.cases[index], ...internals }));
  const strips = cases.flatMap(({ name, prompt, diff }) =>
    prompt ? <PromptStrip key={name} mode={report.mode} {...{ name, prompt, diff }} /> : [],
  );

  return (
    <>
      <Problem error={report.requests.begun > 0 ? error : undefined} />
      {strips.length > 0 && (
        <Fold title="Prompts, block by block" open={arePromptsWorthALook(report)}>
          {report.mode === 'live' && (
            <p className="muted">
              These colours are the simulator’s prediction for the prompts that were sent. What the
              service read is in the table of cases.
            </p>
          )}
          <Legend entries={STRIP_LEGEND} />
          {strips}
        </Fold>
      )}
      {cases.map(
        ({ name, log, usage, answer }) =>
          log && (
            <Fold key={name} title={`Protocol log: ${name}`}>
              <Messages {...{ name, log, usage, answer }} />
            </Fold>
          ),
      )}
    </>
  );
}
