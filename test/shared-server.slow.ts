import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect as connectClient } from "@tercet/client";
import { connect } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { makeKeys, migrateAll } from "./support/keys.ts";
import { startNatsProcess } from "./support/nats.ts";
import { launch } from "./support/processes.ts";

const USERS = "users: [{ user: shop, password: secret }]";
const SHOP = `SHOP: { jetstream: enabled, ${USERS} }`;
const keys = makeKeys();

function configFile(text) {
  const path = join(dirname(keys.accounts), "shared.conf");
  writeFileSync(path, `${text}\n`);
  return path;
}

async function serve(config, storeDir = folderWith()) {
  const nats = await startNatsProcess({ storeDir, args: ["--config", configFile(config)] });
  onTestFinished(() => nats.stop());
  const shop = await connect({ servers: nats.url, user: "shop", pass: "secret" });
  onTestFinished(() => shop.close());
  return { nats, streams: (await shop.jetstreamManager()).streams };
}

async function expectTercetWorks({ url }) {
  await migrateAll({ NATS_URL: url, ...keys.envOf("admin") });
  const client = await connectClient({ env: { NATS_URL: url, ...keys.envOf("tester") } });
  onTestFinished(() => client.close());
  await client.submit("Go");
  expect((await client.status()).roles.orchestrator.queued).toBe(1);
}

test.each([
  ["accounts.conf after the block", `accounts { ${SHOP} }\ninclude ./accounts.conf`],
  ["accounts.conf before the block", `include ./accounts.conf\naccounts { ${SHOP} }`],
  ["account-entries.conf inside the block", `accounts {\n${SHOP}\ninclude ./account-entries.conf\n}`],
])("a server's own accounts and Tercet's both work, with %s", async (_name, config) => {
  const { nats, streams } = await serve(config);
  await streams.add({ name: "ORDERS", subjects: ["orders.>"] });
  await expectTercetWorks(nats);
  expect(await streams.names().next()).toEqual(["ORDERS"]);
});

test.each([
  ["the entries at the top level", `accounts { ${SHOP} }\ninclude ./account-entries.conf`],
  ["accounts.conf inside the block", `accounts {\n${SHOP}\ninclude ./accounts.conf\n}`],
  ["both files", `accounts {\n${SHOP}\ninclude ./account-entries.conf\n}\ninclude ./accounts.conf`],
  ["a single top-level user", "authorization { user: shop, password: secret }\ninclude ./accounts.conf"],
])("nats-server refuses a config with %s", async (_name, config) => {
  const { code } = await launch(process.env.TERCET_NATS_SERVER, ["-t", "--config", configFile(config)]).done;
  expect(code).toBe(1);
});

test("top-level users keep their streams if they are moved into an account as the guide says", async () => {
  const storeDir = folderWith();
  const before = await serve(`authorization { ${USERS} }`, storeDir);
  await before.streams.add({ name: "ORDERS", subjects: ["orders.>"] });
  await before.nats.stop();
  renameSync(join(storeDir, "jetstream", "$G"), join(storeDir, "jetstream", "SHOP"));
  const after = await serve(`accounts {\n${SHOP}\ninclude ./account-entries.conf\n}`, storeDir);
  expect(await after.streams.names().next()).toEqual(["ORDERS"]);
  await expectTercetWorks(after.nats);
});
