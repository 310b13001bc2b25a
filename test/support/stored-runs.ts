import { inRepository } from "./files.ts";
import { makeKeys } from "./keys.ts";
import { restartableNats } from "./nats.ts";
import { startStack } from "./stack.ts";

/** The store folder of a nats-server, packed, as a version that wrote this format left it. */
export const storeFixture = (format) => inRepository(`test/fixtures/store-v${format}.tar.gz`);

export async function startOnStore(storeDir, options) {
  const nats = await (await restartableNats({ keys: makeKeys(), storeDir })).start();
  // The fixture only gets older, and its finished runs must still be there.
  const config = { retention: "36500d", blueprints: { files: { workspace: { access: "write" } } } };
  const stack = await startStack({ nats, config, env: { TERCET_LEASE_MS: "1500" }, ...options });
  return { ...stack, stop: () => stack.stop().then(nats.stop) };
}
