import { connectBus } from "@tercet/bus";
import { Recording } from "@tercet/contracts";
import { replayRecording } from "@tercet/evaluation";
import { expect } from "vitest";
import { startNats } from "./nats.ts";

/** Records one of the stack's runs, and replays it on a bus of its own. */
export async function expectToReplayOn({ client }, { run_id }) {
  const recording = Recording.parse(JSON.parse(JSON.stringify(await client.record(run_id))));
  const nats = await startNats();
  const bus = await connectBus({ NATS_URL: nats.url }, { name: "test" });
  try {
    const result = await replayRecording(recording, { bus, signal: new AbortController().signal });
    expect(result).toMatchObject({ differences: [], is_partial: false });
  } finally {
    await bus.close();
    await nats.stop();
  }
}
