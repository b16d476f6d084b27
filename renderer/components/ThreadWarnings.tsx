import type { JSX } from 'react';
import { threadWarnings } from '#shared/thread/notices.ts';
import { useProcedure, useThread } from '../state/procedure.ts';
import { Notice } from './Notice.tsx';

export function ThreadWarnings(): JSX.Element[] {
  return threadWarnings(useThread(), useProcedure().model).map(({ code, message }) => (
    <Notice key={code} tone="warning">
      {message}
    </Notice>
  ));
}
