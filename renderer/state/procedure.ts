// What the coming run will be, worked out from the operator's options and files.
import { DEFAULT_PROCEDURE, type Procedure } from '#shared/procedure/options.ts';
import { INVOICE_THREAD } from '#shared/thread/invoice-thread.ts';
import { outlineOf, type ThreadOutline } from '#shared/thread/thread.ts';
import { useFlow } from './flow.ts';

export function useProcedure(): Procedure {
  return useFlow(({ options, choices }) =>
    options.mode === 'replay' ? (choices.recording?.procedure ?? DEFAULT_PROCEDURE) : options,
  );
}

const INVOICE_OUTLINE = outlineOf(INVOICE_THREAD);

export function useThread(): ThreadOutline {
  return useFlow(({ choices }) => choices.thread) ?? INVOICE_OUTLINE;
}
