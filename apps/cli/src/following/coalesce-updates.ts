import type { RunUpdate } from "@tercet/client";
import type { RunView } from "@tercet/contracts";

/** Reads on while its consumer is busy, and then gives all that came as one update. `onArrival` is told at once. */
export async function* coalesced(
  updates: AsyncIterable<RunUpdate>,
  onArrival: (run: RunView) => void,
): AsyncIterable<RunUpdate> {
  const held: RunUpdate[] = [];
  let finished = false;
  let wake = () => {};
  const reading = (async () => {
    for await (const update of updates) {
      onArrival(update.run);
      held.push(update);
      wake();
    }
  })();
  void Promise.allSettled([reading]).then(() => {
    finished = true;
    wake();
  });

  while (held.length > 0 || !finished) {
    const latest = held.at(-1);
    if (latest) yield { run: latest.run, entries: held.splice(0).flatMap(({ entries }) => entries) };
    else await new Promise<void>((resolve) => (wake = resolve));
  }
  await reading;
}
