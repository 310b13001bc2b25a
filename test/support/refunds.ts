import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parse } from "yaml";
import { folderWith, inRepository, readLines } from "./files.ts";
import { launch } from "./processes.ts";
import { startStack } from "./stack.ts";

const example = (name) => inRepository(`examples/refunds/${name}`);

export const refundGoal = (name) => parse(readFileSync(example(`${name}.yaml`), "utf8"));

export const ORDERS = JSON.parse(readFileSync(example("orders.json"), "utf8"));

/** The refund example as it ships, on a copy of its orders, for the length of one test. */
export async function startRefunds(env = {}) {
  const model = launch(process.execPath, [inRepository("dist/refunds-model.js")]);
  onTestFinished(() => model.stop());
  await model.printed("http://");
  const folder = folderWith({ "orders.json": ORDERS });
  const files = { SHOP_ORDERS: join(folder, "orders.json"), SHOP_OUTBOX: join(folder, "outbox.jsonl") };
  const url = model.stdout.match(/http:\S+/)[0];
  const stack = await startStack({
    env: { TERCET_CONFIG: example("tercet.yaml"), ANTHROPIC_BASE_URL: url, ...files, ...env },
  });
  onTestFinished(() => stack.stop());
  const outbox = () =>
    readLines(files.SHOP_OUTBOX)
      .map(({ kind, order_id }) => `${kind} ${order_id}`)
      .sort();
  /** Approves every call as it comes, until the run has ended. */
  async function run(goal, options) {
    const runId = await stack.client.submit(goal, options);
    for (;;) {
      const state = await stack.client.wait(runId);
      if (state.status !== "waiting") return state;
      for (const { id } of state.requests) await stack.client.answer(runId, "approve", { request: id });
    }
  }
  return { ...stack, run, outbox, sent: () => readLines(files.SHOP_OUTBOX), ordersFile: files.SHOP_ORDERS };
}
