// What the coming run will be, worked out from the operator's options and files.
import { INVOICE_THREAD } from '#shared/run/invoice-thread.ts';
import { DEFAULT_PLAN } from '#shared/run/modes.ts';
import type { Plan } from '#shared/run/options.ts';
import { threadCharacters } from '#shared/run/thread.ts';
import { useFlow } from './flow.ts';

export function usePlan(): Plan {
  return useFlow(({ options, choices }) =>
    options.mode === 'replay' ? (choices.recording?.plan ?? DEFAULT_PLAN) : options,
  );
}

export function useThreadCharacters(): number {
  return useFlow(({ choices }) => choices.thread?.characters) ?? threadCharacters(INVOICE_THREAD);
}
