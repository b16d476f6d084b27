// What the coming run will be, worked out from the operator's options and files.
import { DEFAULT_PROCEDURE } from '#shared/defaults.ts';
import { INVOICE_THREAD } from '#shared/procedure/invoice-thread.ts';
import { threadCharacters } from '#shared/procedure/thread.ts';
import type { Procedure } from '#shared/run/options.ts';
import { useFlow } from './flow.ts';

export function useProcedure(): Procedure {
  return useFlow(({ options, choices }) =>
    options.mode === 'replay' ? (choices.recording?.procedure ?? DEFAULT_PROCEDURE) : options,
  );
}

export function useThreadCharacters(): number {
  return useFlow(({ choices }) => choices.thread?.characters) ?? threadCharacters(INVOICE_THREAD);
}
