import type { JSX } from 'react';
import type { StoredSearch } from '#shared/trials/searches.ts';
import { Export } from '../../components/Export.tsx';
import { Fold } from '../../components/content.tsx';
import { MendResult } from './MendResult.tsx';
import { SurveyResult } from './SurveyResult.tsx';

export function FinishedSearch({ search }: { search: StoredSearch }): JSX.Element {
  const isMend = search.kind === 'mend';
  return (
    <>
      {isMend ? (
        <MendResult mend={search.mend} hasEnded />
      ) : (
        <SurveyResult survey={search.survey} />
      )}
      <Fold title={`Markdown for ${isMend ? 'a pull request' : 'a bug report'}`}>
        <Export document={{ of: 'search', id: search.id, format: 'md' }} />
      </Fold>
    </>
  );
}
