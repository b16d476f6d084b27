// The page's one way to the main process.
import { QueryClient, keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { Argument, Bridge, Reply, RequestName } from '#shared/fronts/ipc.ts';

export const { bridge } = window as unknown as { bridge: Bridge };

export async function ask<Name extends RequestName>(
  name: Name,
  argument: Argument<Name>,
): Promise<Reply<Name>> {
  const answer = await bridge.request(name, argument);
  if ('error' in answer) throw new Error(answer.error);
  return answer.value;
}

// The main process is always there: nothing is retried, and the network's state means nothing.
const LOCAL = { retry: false, networkMode: 'always' } as const;
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { ...LOCAL, gcTime: 0, refetchOnWindowFocus: false },
    mutations: LOCAL,
  },
});

/** Makes every query ask again. */
export function storeChanged(): void {
  void queryClient.invalidateQueries();
}

export interface Query<T> {
  data?: T;
  error?: string;
  /** The data answers an earlier argument. */
  isBehind?: boolean;
}

/** With `isTyped`, the last answer stays while the next is on its way, so typing does not flicker. */
export function useReply<Name extends RequestName>(
  name: Name,
  argument: Argument<Name>,
  isTyped = false,
): Query<Reply<Name>> {
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [name, argument],
    queryFn: async () => ({ reply: await ask(name, argument) }),
    placeholderData: isTyped ? keepPreviousData : undefined,
  });
  return error ? { error: error.message } : { data: data?.reply, isBehind: isPlaceholderData };
}

export interface Action {
  isBusy: boolean;
  error?: string;
  perform: (work: () => Promise<unknown>) => void;
}

/**
 * Work that the user starts. It refreshes the page when it ends. Its error is about `input`, and so
 * goes as soon as the user changes that.
 */
export function useAction(input?: unknown): Action {
  const key = JSON.stringify(input);
  const { mutate, isPending, error, variables } = useMutation({
    mutationFn: ({ begun }: { begun: Promise<unknown>; key: string }) => begun,
    onSettled: storeChanged,
  });
  return {
    isBusy: isPending,
    error: variables?.key === key ? error?.message : undefined,
    perform(work) {
      // It begins at once, so that a second click already finds it in progress.
      if (!isPending) mutate({ begun: work(), key });
    },
  };
}
