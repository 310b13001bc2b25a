import type { RunUpdate } from "@tercet/client";
import type { RunView } from "@tercet/contracts";

/**
 * Keeps reading updates while the consumer is busy, and then yields all that arrived as one update.
 * `onArrival` is called for each update as soon as it arrives.
 */
export async function* coalesceUpdates(
  updates: AsyncIterable<RunUpdate>,
  onArrival: (run: RunView) => void,
): AsyncIterable<RunUpdate> {
  const bufferedUpdates: RunUpdate[] = [];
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

  while (bufferedUpdates.length > 0 || !isFinished) {
    const latestUpdate = bufferedUpdates.at(-1);
    if (latestUpdate)
      yield { run: latestUpdate.run, entries: bufferedUpdates.splice(0).flatMap(({ entries }) => entries) };
    else await new Promise<void>((resolve) => (wakeConsumer = resolve));
  }
  await reader;
}
