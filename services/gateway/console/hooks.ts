import { parseExactly } from "@tercet/contracts/exact-json";
import { createParser } from "eventsource-parser";
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { NarratedEntry } from "../src/api/events.ts";
import { ApiError, request } from "./api.ts";

const RETRY_MS = 1_000;
const LEAST_REST_MS = 100;
/** Three of the gateway's heartbeats. */
const SILENCE_MS = 30_000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(0, {
    error: error instanceof RangeError ? error.message : "The gateway's reply was cut short.",
  });
}

export interface Resource<T> {
  /** The last that was read, which stays through an outage. */
  data?: T;
  error?: ApiError;
  reload(): void;
}

/** Reads a route, and again when asked, every `everyMs` while the page is seen, and soon after an outage. */
export function useResource<T>(path: string, everyMs?: number): Resource<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: ApiError }>({});
  const reload = useRef(() => {});
  const interval = useRef(everyMs);
  interval.current = everyMs;

  useEffect(() => {
    let [isLive, isBusy, isStale] = [true, false, false];
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function load(): Promise<void> {
      clearTimeout(timer);
      isStale = isBusy;
      if (isBusy || !isLive) return;
      isBusy = true;
      const started = performance.now();
      const read: { data?: T; error?: ApiError } = await request(path)
        .then(async (response) => ({ data: parseExactly<T>(await response.text()) }))
        .catch((error: unknown) => ({ error: asApiError(error) }));
      if (!isLive) return;
      setState((known) => ({ path, data: known.path === path ? known.data : undefined, ...read }));
      // The more a reading costs, the longer the rest, so that a large and busy run leaves the page usable.
      await pause(Math.min(Math.max(LEAST_REST_MS, 2 * (performance.now() - started)), RETRY_MS));
      isBusy = false;
      const isOutage = read.error && (read.error.status === 0 || read.error.status >= 500);
      const waitMs = isOutage ? RETRY_MS : interval.current;
      if (isStale) return load();
      if (waitMs) timer = setTimeout(loadIfSeen, waitMs);
    }
    const loadIfSeen = () => void (document.hidden || load());

    reload.current = load;
    document.addEventListener("visibilitychange", loadIfSeen);
    void load();
    return () => {
      isLive = false;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", loadIfSeen);
    };
  }, [path]);

  return { ...(state.path === path && state), reload: useCallback(() => reload.current(), []) };
}

/** A run's log as it grows. `EventSource` cannot send a token, so this reconnects by itself. */
export function useLog(runId: string, onNews: () => void): NarratedEntry[] {
  const [entries, setEntries] = useState<NarratedEntry[]>([]);
  useEffect(() => {
    let [isLive, lastId] = [true, ""];
    let connection = new AbortController();

    /** Resolves to whether there may be more. */
    async function listen(): Promise<boolean> {
      connection = new AbortController();
      const response = await request(`/runs/${runId}/events`, {
        headers: { "last-event-id": lastId },
        signal: connection.signal,
      });
      if (response.status === 204 || !response.body) return false;
      const arrived: NarratedEntry[] = [];
      const parser = createParser({
        onEvent({ id = lastId, data }) {
          lastId = id;
          arrived.push(parseExactly(data));
        },
      });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (;;) {
        const watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
        const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
        if (done) return true;
        parser.feed(value);
        const news = arrived.splice(0);
        if (news.length === 0) continue;
        setEntries((known) => [...known, ...news]);
        onNews();
      }
    }

    // A browser gives a site six connections, so a tab that nobody sees gives its own back.
    const yieldIfHidden = () => document.hidden && connection.abort();
    document.addEventListener("visibilitychange", yieldIfHidden);
    // A run that is not there may yet be submitted.
    const mayPass = (error: unknown) => !(error instanceof ApiError && error.status === 400);
    void (async () => {
      while (isLive && (document.hidden || (await listen().catch(mayPass)))) await pause(RETRY_MS);
    })();
    return () => {
      isLive = false;
      connection.abort();
      document.removeEventListener("visibilitychange", yieldIfHidden);
    };
  }, [runId, onNews]);
  return entries;
}

/** Something that a person asked for: whether it is under way, and why it failed. */
export function useAction() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  async function run(act: () => Promise<unknown>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await act();
      setState({});
    } catch (error) {
      setState({ error: error instanceof Error ? error.message : String(error) });
    }
  }
  return { ...state, run };
}
