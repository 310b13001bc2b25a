import type { RunUpdateWithState } from "@tercet/client/internal";
import type { RunView } from "@tercet/contracts";

/**
 * Keeps reading updates while the consumer is busy, and then yields all that arrived as one update. `onArrival` is called
 * for each update as soon as it arrives. While the run has open tasks, its latest state is yielded again, with no entries,
 * whenever its log has been quiet for `repeatAfterMs`.
 */
export async function* coalesceUpdates(
  updates: AsyncIterable<RunUpdateWithState>,
  { onArrival, repeatAfterMs }: { onArrival(run: RunView): void; repeatAfterMs: number },
): AsyncIterable<RunUpdateWithState> {
  const bufferedUpdates: RunUpdateWithState[] = [];
  let isFinished = false;
  let wakeConsumer = () => {};
  const reader = (async () => {
    for await (const update of updates) {
      onArrival(update.run);
      bufferedUpdates.push(update);
      wakeConsumer();
    }
  })();
  void Promise.allSettled([reader]).then(() => {
    isFinished = true;
    wakeConsumer();
  });

  let latest: RunUpdateWithState | undefined;
  while (bufferedUpdates.length > 0 || !isFinished) {
    if (bufferedUpdates.length === 0) {
      const timer = latest?.run.tasks.length ? setTimeout(() => wakeConsumer(), repeatAfterMs) : undefined;
      await new Promise<void>((resolve) => (wakeConsumer = resolve));
      clearTimeout(timer);
      if (isFinished && bufferedUpdates.length === 0) break;
    }
    latest = bufferedUpdates.at(-1) ?? latest;
    if (latest) yield { ...latest, entries: bufferedUpdates.splice(0).flatMap(({ entries }) => entries) };
  }
  await reader;
}
