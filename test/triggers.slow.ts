import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "nats";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { makeKeys } from "./support/keys.ts";
import { startNatsProcess } from "./support/nats.ts";
import { useStack } from "./support/stack.ts";
import { formatHeaders, plainSubmitter } from "./support/submitter.ts";

const from = ($from) => ({ $from });
const inShop = {
  stream: "ORDERS",
  connection: "SHOP",
  run_id: ["t-", from("/event/order_id")],
  submitter: "app",
};
const waitForScan = { steps: [{ id: "scan", description: "Wait", wait: { signal: "scan" } }] };
const dispute = {
  ...inShop,
  subject: "orders.disputed",
  goal: "Settle it",
  plan: waitForScan,
  input: { why: from("/event/why") },
};
const triggers = {
  dispute,
  scan: { ...inShop, subject: "orders.scanned", signal: "scan" },
  impatient: { ...inShop, subject: "orders.late", signal: "scan", wait_for_run: "200ms" },
  careless: { ...inShop, subject: "orders.seen", signal: "scan", wait_for_run: "200ms", if_no_run: "drop" },
  // Its stream is in Tercet's own account, and does not exist at first.
  local: { stream: "LOCAL", subject: "local.*", run_id: from("/subject/1"), goal: "Go", plan: waitForScan },
};

// The least that the guide says the user in the shop's account needs.
const READER = {
  publish: [
    "$JS.API.STREAM.NAMES",
    "$JS.API.CONSUMER.INFO.ORDERS.*",
    "$JS.API.CONSUMER.CREATE.ORDERS.>",
    "$JS.API.CONSUMER.MSG.NEXT.ORDERS.*",
    "$JS.ACK.>",
  ],
  subscribe: ["_INBOX.>"],
};
const users = [
  { user: "shop", password: "p" },
  { user: "reader", password: "p", permissions: READER },
];

const serverConfig = `accounts: ${JSON.stringify({ SHOP: { jetstream: "enabled", users } }, null, 2)}\n`;
const keys = makeKeys({ serverConfig, triggers: [{ name: "local", stream: "LOCAL" }] });
const nats = { ...(await startNatsProcess({ args: keys.args })), keys };
const shop = await connect({ servers: nats.url, user: "shop", pass: "p" });
const publish = (subject, event) =>
  shop.jetstream().publish(`orders.${subject}`, typeof event === "string" ? event : JSON.stringify(event));

afterAll(() => shop.close().then(nats.stop));
const stack = useStack(async () => {
  await (await shop.jetstreamManager()).streams.add({ name: "ORDERS", subjects: ["orders.>"] });
  await publish("disputed", { order_id: "last-year", why: "old" });
  const env = { SHOP_NATS_USER: "reader", SHOP_NATS_PASSWORD: "p", TERCET_LEASE_MS: "1000" };
  return { nats, env, config: { triggers }, services: ["orchestrator", "orchestrator"] };
});

const statusOf = (runId) => stack.client.show(runId).then(({ status }) => status, String);
const runIds = async () => (await stack.client.list()).map(({ run_id }) => run_id);
const started = (runId) => expect.poll(runIds, { timeout: 20_000 }).toContain(runId);

async function allHandled() {
  const [theirs, ours] = [await shop.jetstreamManager(), await stack.plain.jetstreamManager()];
  const countLeft = async () => {
    let left = 0;
    for await (const { num_pending, num_ack_pending } of theirs.consumers.list("ORDERS"))
      left += num_pending + num_ack_pending;
    for (const queue of ["triggers", "commands"])
      left += (await ours.streams.info(`tercet_${queue}`)).state.messages;
    return left;
  };
  await expect.poll(countLeft, { timeout: 20_000 }).toBe(0);
}

async function takeDeadLetters() {
  await allHandled();
  const letters = await stack.admin.deadLetters();
  for (const { id } of letters) await stack.admin.dropDeadLetter(id);
  return letters.map(({ reason }) => reason);
}

async function serveWith(changed) {
  const TERCET_CONFIG = join(stack.folder, `config-${stack.processes.length}.yaml`);
  writeFileSync(TERCET_CONFIG, JSON.stringify({ triggers: { ...triggers, ...changed } }));
  const running = await stack.serve("orchestrator", { TERCET_CONFIG });
  onTestFinished(() => running.stop());
}

test("copies of an event start one run and send one signal, and an event from before the trigger starts none", async () => {
  const app = await plainSubmitter(stack.envOf("app"), "app");
  for (const body of ['{"order_id":"A","why":"lost"}', '{ "why": "lost", "order_id": "A" }'])
    await publish("disputed", body);
  await started("t-A");
  for (const _ of [1, 2, 3]) await publish("scanned", { order_id: "A", at: "depot" });
  expect(await app.resultWith({ run_id: "t-A" })).toMatchObject({
    output: { scan: { order_id: "A", at: "depot" } },
  });
  await publish("disputed", { order_id: "A", why: "lost" });
  expect(await takeDeadLetters()).toEqual([]);
  expect(await runIds()).toEqual(["t-A"]);
  const events = await stack.events({ run_id: "t-A" });
  expect(events[0].goal.input).toEqual({ why: "lost" });
  expect(events.filter((event) => event.command_id)).toMatchObject([
    { type: "signal_received", principal: "trigger-scan" },
  ]);
});

test("a signal that overtakes its run's event is kept, through the death of every orchestrator", async () => {
  await publish("scanned", { order_id: "B" });
  await expect.poll(() => stack.logs().some(({ msg }) => msg.includes("t-B has not started"))).toBe(true);
  await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));
  await publish("disputed", { order_id: "B", why: "late" });
  await stack.serve("orchestrator");
  await expect.poll(() => statusOf("t-B"), { timeout: 20_000 }).toBe("succeeded");
});

test("an event that does not fit is a dead letter that names the field, and starts no run", async () => {
  await stack.client.submit({ run_id: "t-other", goal: "Go", plan: waitForScan });
  await started("t-other");
  const before = await runIds();
  const cases = [
    ["disputed", { why: "x" }, "run_id needs /event/order_id, which the event does not have"],
    ["disputed", { order_id: "C" }, "input needs /event/why"],
    ["disputed", { order_id: "a.>", why: "x" }, 'run_id would be "t-a.>", from /event/order_id'],
    ["disputed", { order_id: { id: 1 }, why: "x" }, "/event/order_id to be text or a number"],
    ["disputed", "not json", "the body is not JSON"],
    ["disputed", { order_id: "A", why: "another" }, "another event or goal started"],
    ["disputed", { order_id: "A", why: "lost", is_second: true }, "another event or goal started"],
    ["disputed", { order_id: "big", why: "x".repeat(600_000) }, "over the limit of 512 KiB"],
    ["scanned", { order_id: "other" }, "not a run of app"],
    ["late", { order_id: "nobody" }, "no such run started within 200ms"],
  ];
  for (const [subject, event] of [...cases, ["seen", { order_id: "nobody" }]]) await publish(subject, event);
  const reasons = await takeDeadLetters();
  expect(reasons).toHaveLength(cases.length);
  for (const [, , problem] of cases) expect(reasons).toContainEqual(expect.stringContaining(problem));
  expect(await runIds()).toEqual(before);
});

test("a missing stream is reported, and its first event is not missed once it exists", async () => {
  const findings = async () => JSON.stringify(JSON.parse((await stack.cli(["doctor", "--json"])).stdout));
  expect(stack.logs().some(({ msg }) => msg.includes("There is no stream LOCAL"))).toBe(true);
  await expect
    .poll(findings, { timeout: 20_000 })
    .toMatch(/The trigger local cannot read its events. There is no stream LOCAL/);
  await (await stack.plain.jetstreamManager()).streams.add({ name: "LOCAL", subjects: ["local.*"] });
  await stack.plain.jetstream().publish("local.first", "{}");
  await started("first");
  const consumer = async () =>
    (await stack.plain.jetstreamManager()).consumers.info("LOCAL", "tercet_trigger_local");
  await expect.poll(async () => (await consumer()).ack_floor.stream_seq).toBe(1);
});

test("during a rollout an event goes to the config that it fits, and a copy of an old event is still known", async () => {
  await publish("disputed", { order_id: "D" });
  await allHandled();
  const [letter] = await stack.admin.deadLetters();
  await serveWith({
    dispute: { ...dispute, subject: "*.disputed", goal: "Settle it kindly", input: from("/event") },
    past: {
      ...dispute,
      subject: "orders.disputed",
      start: "all",
      run_id: ["past-", from("/event/order_id")],
      input: {},
    },
  });
  await stack.admin.resendDeadLetter(letter.id);
  await started("t-D");
  expect((await stack.client.show("t-D")).goal).toBe("Settle it kindly");
  await started("past-last-year");
  await takeDeadLetters();

  await stack.processes.at(-2).stop();
  await publish("disputed", { order_id: "A", why: "lost" });
  expect(await takeDeadLetters()).toEqual([]);
  const { config } = await (await shop.jetstreamManager()).consumers.info("ORDERS", "tercet_trigger_dispute");
  expect(config.filter_subject).toBe("*.disputed");
  expect(await runIds()).not.toContain("t-last-year");
});

test("a temporary stack reads no events", async () => {
  await stack.stopServices();
  await publish("disputed", { order_id: "E", why: "x" });
  await stack.serve("orchestrator", { TERCET_LOCAL_STACK: "temporary" });
  await stack.client.cancel(await stack.client.submit({ goal: "Go", plan: waitForScan }));
  const { num_pending } = await (await shop.jetstreamManager()).consumers.info(
    "ORDERS",
    "tercet_trigger_dispute",
  );
  expect(num_pending).toBe(1);
});

test("a scan that came in time ends its wait, though no orchestrator ran until the time was up", async () => {
  const plan = { steps: [{ id: "scan", description: "Wait", wait: { signal: "scan", timeout: "6s" } }] };
  const app = await plainSubmitter(stack.envOf("app"), "app");
  const runIds = ["t-in-time", "t-told", "t-never"];
  for (const run_id of runIds) await app.submit({ run_id, goal: "Wait", plan });
  for (const runId of runIds) await expect.poll(() => statusOf(runId)).toBe("sleeping");
  await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));

  const { due_at } = await stack.client.show("t-never");
  for (let count = 0; count < 50; count++) await publish("scanned", { order_id: "nobody", count });
  await publish("scanned", { order_id: "in-time" });
  await app.queue("signal", { run_id: "t-told", name: "scan", data: "direct" });
  expect(stack.client.now() < new Date(due_at)).toBe(true);
  await expect.poll(() => stack.client.now() > new Date(due_at), { timeout: 10_000 }).toBe(true);
  await stack.serve("orchestrator");
  const outputs = await Promise.all(
    runIds.map(async (runId) => (await stack.client.wait(runId)).output.scan),
  );
  expect(outputs).toEqual([{ order_id: "in-time" }, "direct", { timed_out: true }]);
});

test("a signal that no orchestrator can read holds up no other run's wait", async () => {
  const body = JSON.stringify({ command_id: "stuck", run_id: "t-elsewhere", name: "scan" });
  await stack.plain.request("tercet.commands.signal.ops", body, {
    headers: formatHeaders({ "Tercet-Format": "99" }),
  });
  const pause = { id: "pause", description: "Pause", wait: { for: "1ms" } };
  expect((await stack.run({ goal: "Pause", plan: { steps: [pause] } })).status).toBe("succeeded");
});
