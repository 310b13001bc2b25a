import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ensureKeys, writeServerConfig } from "../apps/cli/src/commands/operations/key-folder.ts";
import { script } from "../examples/tickets/script.ts";
import { folderWith, inRepository, readLines } from "./support/files.ts";
import { startNatsProcess } from "./support/nats.ts";
import { launch } from "./support/processes.ts";
import { SERVICES, startStack } from "./support/stack.ts";

const example = (name) => inRepository(`examples/tickets/${name}`);
const PATIENT = { timeout: 30_000 };

/** The example's own server config and tercet.yaml, with new keys. */
async function startTickets() {
  const serverConfig = readFileSync(example("nats.conf"), "utf8")
    .replace(/^(listen|jetstream).*$/gm, "")
    .replace("$SHOP_NATS_PASSWORD", "secret");
  const folder = folderWith({ "nats.conf": serverConfig });
  const keys = ensureKeys(join(folder, "keys"), { clients: ["tester"], submitters: ["support"] });
  writeServerConfig(join(folder, "keys"), keys, "tercet");
  const envOf = (name) => ({ NATS_NKEY: keys.find((key) => key.name === name).path });
  const nats = await startNatsProcess({ args: ["--config", join(folder, "nats.conf")] });
  const outbox = join(folder, "outbox.jsonl");
  const stack = await startStack({
    nats: { ...nats, keys: { envOf } },
    env: {
      TERCET_CONFIG: example("tercet.yaml"),
      TERCET_LEASE_MS: "1500",
      SHOP_NATS_USER: "shop",
      SHOP_NATS_PASSWORD: "secret",
      SHOP_OUTBOX: outbox,
      SHOP_DELAY_MS: "5000",
    },
  });
  onTestFinished(() => stack.stop().then(nats.stop));
  return { stack, writes: () => readLines(outbox) };
}

test("a ticket whose customer changes their mind makes one write, with every service killed once on the way", async () => {
  const { stack, writes } = await startTickets();
  const client = (...args) =>
    launch(process.execPath, [example("client.js"), ...args], { env: stack.envOf("support") });
  const statusOf = () => stack.client.show("ticket-A-7").then(({ status }) => status, String);
  const killed = [];
  async function kill(service) {
    killed.push(service);
    await stack.latest(service).stop("SIGKILL");
  }
  /** The service dies while it waits for this answer of its model. */
  const killingOnce = (service) => async (request) => {
    if (!killed.includes(service)) await kill(service).then(() => stack.launch(service));
    return script(request);
  };
  stack.script({ planner: script });

  await client("dispute", "A-7").done;
  await expect.poll(statusOf, PATIENT).toBe("sleeping");
  const live = client("result", "A-7");
  await live.printed("Waiting for ticket-A-7");

  stack.script({
    planner: killingOnce("planner"),
    write_check: killingOnce("critic"),
    executor: script,
    critic: script,
    final_review: script,
  });
  await kill("orchestrator");
  const telling = client("tell", "A-7", "Don't refund, send a replacement");
  await client("dispute", "A-7").done;
  await stack.serve("orchestrator");
  expect(JSON.parse((await telling.done).stdout)).toMatchObject({ status: "applied", run_id: "ticket-A-7" });

  // The scan comes, twice, without waiting for a planner to have read the message.
  await Promise.all([client("scan", "A-7").done, client("scan", "A-7").done]);
  await expect.poll(writes, PATIENT).toHaveLength(1);
  await kill("executor");
  await stack.serve("executor");

  const result = JSON.parse((await live.done).stdout);
  expect(result).toMatchObject({ status: "succeeded", result: { order_id: "A-7", remedy: "replacement" } });
  expect(JSON.parse((await client("result", "A-7").done).stdout)).toEqual(result);
  expect(writes()).toEqual([{ remedy: "replacement", order_id: "A-7" }]);
  expect(killed.toSorted()).toEqual(SERVICES.toSorted());
  expect([await stack.admin.deadLetters(), stack.model.refusals]).toEqual([[], []]);
  // The executor died before the shop replied, so it took the tool's confirm to settle the write.
  expect(JSON.stringify(await stack.client.stages("ticket-A-7"))).toContain('\\"replaced\\":true');
});
