// What the coming run will be, worked out from the user's options and files.
import { DEFAULT_PROCEDURE, type Procedure } from '#shared/procedure/options.ts';
import type { Mode } from '#shared/run/modes.ts';
import { INVOICE_THREAD } from '#shared/thread/invoice-thread.ts';
import { outlineOf, type ThreadOutline } from '#shared/thread/thread.ts';
import { useFlow } from './flow.ts';

/** A search is always a rehearsal, and passes that mode in place of the form's. */
export function useProcedure(mode?: Mode): Procedure {
  return useFlow(({ options, choices }) =>
    (mode ?? options.mode) === 'replay'
      ? (choices.recording?.procedure ?? DEFAULT_PROCEDURE)
      : options,
  );
}

const INVOICE_OUTLINE = outlineOf(INVOICE_THREAD);

export function useThread(): ThreadOutline {
  return useFlow(({ choices }) => choices.thread) ?? INVOICE_OUTLINE;
}
