import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { reportOutage } from "../state/page-problems.ts";
import { ApiError, getFromApi } from "./fetch.ts";
import { pause, RETRY_MS } from "./retry.ts";

const MIN_PAUSE_MS = 100;

function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(0, {
    error: error instanceof RangeError ? error.message : "The gateway's reply was cut short.",
  });
}

export interface Resource<T> {
  /** The last reply that was read. It is kept while the gateway cannot be reached. */
  data?: T;
  error?: ApiError;
  reload(): void;
}

/** Fetches a route, if one is given. It fetches again on `reload`, every `intervalMs` while the tab is visible, and soon after an outage. */
export function useResource<T>(path: string | undefined, intervalMs?: number): Resource<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: ApiError }>({});
  const reload = useRef(() => {});
  const interval = useRef(intervalMs);
  interval.current = intervalMs;

  useEffect(() => {
    let [isMounted, isBusy, isReloadWanted] = [true, false, false];
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function load(): Promise<void> {
      clearTimeout(timer);
      isReloadWanted = isBusy;
      if (isBusy || !isMounted || path === undefined) return;
      isBusy = true;
      const startedMs = performance.now();
      const result: { data?: T; error?: ApiError } = await getFromApi<T>(path)
        .then((data) => ({ data }))
        .catch((error: unknown) => ({ error: asApiError(error) }));
      if (!isMounted) return;
      const isOutage = result.error?.isOutage;
      reportOutage(load, isOutage ? result.error?.message : undefined);
      setState((previous) => ({
        path,
        data: isOutage && previous.path === path ? previous.data : undefined,
        ...result,
      }));
      // A slower fetch is followed by a longer pause, so that the page stays usable for a large and busy run.
      await pause(Math.min(Math.max(MIN_PAUSE_MS, 2 * (performance.now() - startedMs)), RETRY_MS));
      isBusy = false;
      const waitMs = isOutage ? RETRY_MS : interval.current;
      if (isReloadWanted) return load();
      if (waitMs) timer = setTimeout(loadIfVisible, waitMs);
    }
    const loadIfVisible = () => void (document.hidden || load());

    reload.current = load;
    document.addEventListener("visibilitychange", loadIfVisible);
    void load();
    return () => {
      isMounted = false;
      reportOutage(load, undefined);
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", loadIfVisible);
    };
  }, [path]);

  return { ...(state.path === path && state), reload: useCallback(() => reload.current(), []) };
}
