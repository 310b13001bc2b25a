import { connectBus, readMessages } from "@tercet/bus";
import { inRepository } from "./files.ts";
import { makeKeys } from "./keys.ts";
import { restartableNats } from "./nats.ts";
import { callStep, goalOf } from "./script.ts";
import { startStack } from "./stack.ts";

/** The store folder of a nats-server, packed, as a version that wrote this format left it. */
export const storeFixture = (format) => inRepository(`test/fixtures/store-v${format}.tar.gz`);

export const STORED_LESSON = "Count a window from the day of the order.";

export async function startOnStore(storeDir, { hasMemory, ...options } = {}) {
  const nats = await (await restartableNats({ keys: makeKeys(), storeDir })).start();
  if (hasMemory) await useMemoryAgain({ NATS_URL: nats.url, ...nats.keys.envOf("admin") });
  const config = {
    // The fixture only gets older, and its finished runs must still be there.
    retention: "36500d",
    blueprints: {
      files: { workspace: { access: "write" } },
      learning: { memory: { lessons: true, playbooks: true } },
    },
    schedules: {
      leap: {
        cron: "0 0 29 2 *",
        overlap: "allow",
        ...goalOf(callStep("look", "ledger__look", { key: "leap" })),
      },
    },
  };
  const stack = await startStack({ nats, config, env: { TERCET_LEASE_MS: "1500" }, ...options });
  return { ...stack, stop: () => stack.stop().then(nats.stop) };
}

/** A fixture's memory is recorded with no limit on its age. The migration brings the limit back, which would remove it. */
async function useMemoryAgain(env) {
  const bus = await connectBus(env, { name: "test" });
  for (const { subject, body, headers } of await readMessages(bus, "memory.>"))
    await bus.publish(subject, body, { headers: { "Tercet-Format": headers["tercet-format"] } });
  await bus.close();
}
