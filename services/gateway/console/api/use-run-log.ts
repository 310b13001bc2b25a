import { parseExactly } from "@tercet/base/browser";
import { createParser } from "eventsource-parser";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DescribedLogEntry } from "../../src/api/schemas.ts";
import { ApiError, fetchFromApi } from "./fetch.ts";
import { pause, RETRY_MS } from "./retry.ts";

/** A stream that has missed three of the gateway's heartbeats counts as dead. */
const SILENCE_TIMEOUT_MS = 30_000;
/** A long log comes in hundreds of chunks. Drawing the page after each would hold up the person's clicks. */
const MIN_MS_BETWEEN_DRAWS = 250;

/** Follows a run's log as it grows. `EventSource` cannot send a token, so this hook reads the stream and reconnects by itself. */
export function useRunLog(runId: string, onNewEntries: () => void): DescribedLogEntry[] {
  const [entries, setEntries] = useState<DescribedLogEntry[]>([]);
  const listener = useRef(onNewEntries);
  listener.current = onNewEntries;
  useEffect(() => {
    let [isMounted, lastId] = [true, ""];
    let connection = new AbortController();
    const parsedEntries: DescribedLogEntry[] = [];
    let isShowing = false;

    async function showNewEntries(): Promise<void> {
      if (isShowing) return;
      isShowing = true;
      while (isMounted && parsedEntries.length > 0) {
        const newEntries = parsedEntries.splice(0);
        setEntries((previous) => [...previous, ...newEntries]);
        listener.current();
        await pause(MIN_MS_BETWEEN_DRAWS);
      }
      isShowing = false;
    }

    /** Resolves to whether the log may get more entries. */
    async function readStream(): Promise<boolean> {
      connection = new AbortController();
      const response = await fetchFromApi(`/runs/${runId}/events`, {
        headers: { "last-event-id": lastId },
        signal: connection.signal,
      });
      if (response.status === 204 || !response.body) return false;
      const parser = createParser({
        onEvent({ id = lastId, data }) {
          lastId = id;
          parsedEntries.push(parseExactly(data));
        },
      });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (;;) {
        const silenceTimer = setTimeout(() => connection.abort(), SILENCE_TIMEOUT_MS);
        const { done, value } = await reader.read().finally(() => clearTimeout(silenceTimer));
        if (done) return true;
        parser.feed(value);
        void showNewEntries();
      }
    }

    // A browser allows only six connections to a site, so a hidden tab closes its connection.
    const disconnectIfHidden = () => document.hidden && connection.abort();
    document.addEventListener("visibilitychange", disconnectIfHidden);
    // Even a 404 is worth retrying, because the run may be submitted later.
    const isWorthRetrying = (error: unknown) => !(error instanceof ApiError && error.status === 400);
    void (async () => {
      while (isMounted && (document.hidden || (await readStream().catch(isWorthRetrying))))
        await pause(RETRY_MS);
    })();
    return () => {
      isMounted = false;
      connection.abort();
      document.removeEventListener("visibilitychange", disconnectIfHidden);
    };
  }, [runId]);
  return entries;
}
