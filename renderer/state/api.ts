// The page's one way to the main process.
import { useEffect, useState } from 'react';
import { create } from 'zustand';
import { messageOf } from '#shared/input.ts';
import type { Argument, Bridge, Reply, RequestName } from '#shared/ipc.ts';

export const { bridge } = window as unknown as { bridge: Bridge };

/** The first request loads the engine, which would hold up the first frame. */
const painted = new Promise((resolve) => {
  new PerformanceObserver(resolve).observe({ type: 'paint', buffered: true });
  // A window that opens out of sight never paints.
  setTimeout(resolve, 1_000);
});

export async function ask<Name extends RequestName>(
  name: Name,
  argument: Argument<Name>,
): Promise<Reply<Name>> {
  await painted;
  const answer = await bridge.request(name, argument);
  if ('error' in answer) throw new Error(answer.error);
  return answer.value;
}

export const useRevision = create(() => 0);

/** Makes every query ask again. */
export function storeChanged(): void {
  useRevision.setState((revision) => revision + 1, true);
}

export interface Query<T> {
  data?: T;
  error?: string;
}

/** The latest answer to a request. The previous one stays until the next has come. */
export function useQuery<Name extends RequestName>(
  name: Name,
  argument: Argument<Name>,
): Query<Reply<Name>> {
  const [query, setQuery] = useState<Query<Reply<Name>>>({});
  const revision = useRevision();
  const key = JSON.stringify({ argument });

  useEffect(() => {
    let isWanted = true;
    ask(name, (JSON.parse(key) as { argument: Argument<Name> }).argument).then(
      (data) => isWanted && setQuery({ data }),
      (error: unknown) => isWanted && setQuery({ error: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [name, key, revision]);
  return query;
}

export interface Action {
  isBusy: boolean;
  error?: string;
  perform: (work: () => Promise<unknown>) => void;
}

/** Work that the operator starts: it keeps its error, and refreshes the page when it ends. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'perform'>>({ isBusy: false });
  return {
    ...state,
    perform(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      work()
        .then(
          () => setState({ isBusy: false }),
          (error: unknown) => setState({ isBusy: false, error: messageOf(error) }),
        )
        .finally(storeChanged);
    },
  };
}
