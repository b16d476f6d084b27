import type { JSX } from 'react';
import type { BlockDiff } from '#shared/cache/block-diff.ts';
import { plural } from '#shared/base/figures.ts';
import { describeExtraRequests, describePrompt } from '#shared/report/describe-cases.ts';
import type { CaseReport, Report } from '#shared/report/schema.ts';
import { Diff } from '../../components/Diff.tsx';
import { Legend } from '../../components/Legend.tsx';
import { Problem } from '../../components/Notice.tsx';
import { Fold } from '../../components/content.tsx';
import { useReply } from '../../state/api.ts';

const LEGEND = {
  uncached: 'uncached',
  written: 'written',
  read: 'read',
  'mark-key': 'cache breakpoint',
  'differs-key': 'first block that differs',
};

interface Props {
  name: string;
  mode: Report['mode'];
  prompt: NonNullable<CaseReport['prompt']>;
  diff?: BlockDiff | null;
}

function PromptStrip({ name, mode, prompt, diff }: Props): JSX.Element {
  return (
    <div className="stack tight">
      <strong>{name}</strong>
      <div className="strip" aria-hidden="true">
        {prompt.blocks.map(({ role, characters, fate, marked }, index) => (
          <i
            key={index}
            className={[fate, marked && 'mark', index === prompt.first_difference && 'differs']
              .filter(Boolean)
              .join(' ')}
            // By its root, so that a one-line block still shows beside the system prompt.
            style={{ flexGrow: Math.sqrt(characters) }}
            title={`Block ${index}: ${role}, ${plural(characters, 'character')}, ${fate} in the simulator`}
          />
        ))}
      </div>
      <small>
        {describePrompt(prompt, mode)}. Extra requests: {describeExtraRequests(prompt)}.
      </small>
      {diff && <Diff diff={diff} from="the request before" to={`case ${name}`} />}
    </div>
  );
}

function Strips({ report }: { report: Report }): JSX.Element {
  const { data, error } = useReply('inspectRun', report.id);
  return (
    <>
      <Problem error={error} />
      {report.mode === 'live' && (
        <p className="muted">
          The colours show what the simulator predicts for these prompts. The table of cases shows
          what the service really read.
        </p>
      )}
      <Legend entries={LEGEND} />
      {data?.map(({ name, diff }, index) => {
        const prompt = report.cases[index]?.prompt;
        return prompt && <PromptStrip key={name} mode={report.mode} {...{ name, prompt, diff }} />;
      })}
    </>
  );
}

export function PromptStrips(props: { report: Report; isOpen?: boolean }): JSX.Element | null {
  if (!props.report.cases.some(({ prompt }) => prompt)) return null;
  return (
    <Fold title="Prompts, block by block" open={props.isOpen}>
      <Strips report={props.report} />
    </Fold>
  );
}
