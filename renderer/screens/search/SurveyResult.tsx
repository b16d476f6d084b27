import type { JSX } from 'react';
import {
  RESULT_FIGURES,
  resultFigures,
  surveyRows,
  surveySections,
  type Survey,
} from '#shared/trials/survey.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { BarLegend, StackedBar } from '../../components/StackedBar.tsx';
import { Status } from '../../components/Status.tsx';
import { Scroller, Sections } from '../../components/content.tsx';
import { openRun } from '../../state/navigation.ts';

export function SurveyResult({ survey }: { survey: Survey }): JSX.Element {
  const said = survey.cancelled ? 'Stopped.' : survey.conclusion;
  return (
    <>
      {said && <Notice tone={survey.found ? 'good' : 'warning'}>{said}</Notice>}
      <Scroller label="Results" className="requests">
        <table>
          <thead>
            <tr>
              {['Release', 'Claude Code', 'Verdict', 'Tokens'].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
              {RESULT_FIGURES.map((name) => (
                <th key={name} scope="col" className="figure">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {surveyRows(survey).map(({ step, segments }) => (
              <tr key={step.version}>
                <th scope="row">
                  <Button
                    look="link"
                    disabled={!step.run}
                    onClick={() => void openRun(step.run ?? '', 'cases')}
                  >
                    {step.version}
                  </Button>
                </th>
                <td>{step.claude_code ?? 'unknown'}</td>
                <td>
                  <Status status={step.verdict} />
                  {step.is_reused && <small> from before the stop</small>}
                </td>
                <td>
                  <StackedBar segments={segments} />
                </td>
                {resultFigures(step).map((figure, at) => (
                  <td key={RESULT_FIGURES[at]} className="figure">
                    {figure}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <BarLegend />
      <Sections sections={surveySections(survey)} />
    </>
  );
}
