import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ORDERS, refundGoal, startRefunds } from "./support/refunds.ts";

test("the outcome follows the order data", async () => {
  const shop = await startRefunds();
  const runWith = async (name, changes) => {
    writeFileSync(
      shop.ordersFile,
      JSON.stringify(ORDERS.map((order) => ({ ...order, ...changes[order.order_id] }))),
    );
    const before = shop.outbox();
    // An order that an earlier case has refunded is put to a person as a repeat, who approves it here.
    const run = await shop.run(refundGoal(name));
    const added = shop.outbox();
    for (const entry of before) added.splice(added.indexOf(entry), 1);
    const rejections = (await shop.events(run))
      .map(({ verdict }) => verdict?.verdict)
      .filter((word) => word && word !== "accept");
    return [run.status, rejections, added];
  };

  expect(await runWith("clean", {})).toEqual([
    "succeeded",
    [],
    ["draft A-1003", "draft A-1004", "flag A-1002", "refund A-1003", "refund A-1004"],
  ]);
  expect(await runWith("messy", {})).toEqual([
    "succeeded",
    ["retry", "escalate"],
    ["draft B-2003", "flag B-2001", "flag B-2002", "refund B-2003"],
  ]);
  expect(
    await runWith("messy", { "B-2002": { payment: "settled" }, "B-2001": { placed_days_ago: 28 } }),
  ).toEqual([
    "succeeded",
    [],
    ["draft B-2001", "draft B-2002", "draft B-2003", "refund B-2001", "refund B-2002", "refund B-2003"],
  ]);
  expect(
    await runWith("clean", { "A-1003": { payment: "chargeback" }, "A-1004": { payment: "chargeback" } }),
  ).toEqual(["succeeded", ["escalate"], ["flag A-1002", "flag A-1003", "flag A-1004"]]);
});

test.for([
  { coupons: { "B-2003": 20 }, stopped: [129], paid: 109 },
  { coupons: { "B-2003": 0.5 }, stopped: [129], paid: 128.5 },
  { coupons: {}, stopped: [], paid: 129 },
])(
  "with the coupons $coupons, only a refund of $paid reaches a person and the shop",
  async ({ coupons, stopped, paid }) => {
    const shop = await startRefunds();
    writeFileSync(
      shop.ordersFile,
      JSON.stringify(ORDERS.map((order) => ({ ...order, coupon_usd: coupons[order.order_id] }))),
    );
    const waiting = await shop.client.wait(await shop.client.submit(refundGoal("messy")));
    expect(waiting.requests).toMatchObject([
      {
        call: { arguments: { amount_usd: paid } },
        summary: expect.stringContaining(`Pays $${paid.toFixed(2)}`),
      },
    ]);

    const run = await shop.answer(waiting, "approve");
    const rejected = (await shop.events(run)).filter(({ check }) => check && check.verdict !== "accept");
    expect(rejected.map(({ check }) => check.calls[0].arguments.amount_usd)).toEqual(stopped);
    expect(run.status).toBe("succeeded");
    expect(shop.sent().filter(({ kind }) => kind === "refund")).toMatchObject([
      { order_id: "B-2003", amount_usd: paid },
    ]);
  },
);

test("a refund that is denied after a replan is flagged, and the report still has the chargeback", async () => {
  const shop = await startRefunds();
  const waiting = await shop.client.wait(await shop.client.submit(refundGoal("messy")));
  const run = await shop.answer(waiting, "deny");
  expect(run.output.report.match(/: .*/g)).toEqual([
    ": flagged, it could not be refunded",
    ": flagged, charged back",
    ": flagged, placed 34 days ago",
  ]);
});

test("forty refunds are forty steps: one is edited, one denied, one charged back, and the rest approved at once", async () => {
  const shop = await startRefunds();
  const run = await shop.client.wait(await shop.client.submit(refundGoal("batch")));
  const requestFor = (order) => run.requests.find(({ call }) => call.arguments.order_id === order).id;
  expect([run.requests.length, shop.outbox()]).toEqual([39, []]);

  await shop.client.answer(run.run_id, "deny", { request: requestFor("K-3002") });
  await shop.client.answer(run.run_id, "approve", {
    request: requestFor("K-3001"),
    arguments: { order_id: "K-3001", amount_usd: 5 },
  });
  const unconfirmed = await shop.cli(["answer", "--all"]);
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringMatching(/K-3040.*--yes/s) });
  expect((await shop.cli(["answer", "--all", "--yes", "--tool", "mail__*"])).code).toBe(2);
  expect((await shop.cli(["answer", "--all", "--yes", "--tool", "shop__send*"])).stderr).toContain(
    "Answered 37 requests",
  );

  expect((await shop.client.wait(run.run_id)).output.report).toMatch(
    /^38 orders refunded, \$2070.00 in all\nK-3002: flagged.*\nK-3017: flagged/,
  );
  expect((await shop.cli(["list"])).stdout).toContain(" 42/42 ");
  expect([shop.outbox().length, new Set(shop.outbox().map((line) => line.slice(-6))).size]).toEqual([40, 40]);
});

test("an edited amount is what the email promises, and a second run counts the refund that was made", async () => {
  const shop = await startRefunds();
  const ask = async () => shop.client.wait(await shop.client.submit(refundGoal("messy")));
  const first = await shop.answer(await ask(), "approve", {
    arguments: { order_id: "B-2003", amount_usd: 20 },
  });
  const second = await ask();
  expect(second.requests).toMatchObject([
    {
      cause: "repeat",
      earlier_writes: [{ run_id: first.run_id }],
      summary: expect.stringContaining("refunded before"),
    },
  ]);

  for (const { output } of [first, await shop.answer(second, "done", { text: "Paid on Monday" })])
    expect(output.report).toContain("B-2003 Headphones, $129.00: refunded $20.00");
  expect(shop.sent().filter(({ kind }) => kind === "refund")).toMatchObject([
    { email: expect.stringContaining("refunding $20.00") },
  ]);
  expect(JSON.stringify(shop.sent())).not.toMatch(/109|129/);
});

test("a refund whose reply is a 504 is confirmed without a person, and the clean case asks once for each refund", async () => {
  const shop = await startRefunds();
  writeFileSync(
    shop.ordersFile,
    JSON.stringify(ORDERS.map((order) => ({ ...order, gateway_times_out: true }))),
  );
  const run = await shop.run(refundGoal("clean"));
  expect([run.status, run.answers.map(({ kind }) => kind)]).toEqual(["succeeded", ["approval", "approval"]]);
  expect(run.output.report.match(/refunded \$\d/g)).toHaveLength(2);
  expect(shop.outbox().filter((line) => line.startsWith("refund"))).toHaveLength(2);
});

test("the script takes a reply to its question, and a person's word that a refund was made", async () => {
  const shop = await startRefunds();
  const submit = async (goal) => shop.client.wait(await shop.client.submit(goal));
  await shop.run({ ...refundGoal("messy"), scope: "other" });
  const unclear = await shop.answer(await submit("Refund them"), "reply", { text: "No idea" });
  const asking = await shop.answer(unclear, "reply", { text: "It is customer C-42." });
  const run = await shop.answer(asking, "done", { text: "It was done" });
  expect(run.output.report).toContain("B-2003 Headphones, $129.00: refunded $109.00");

  const recall = await shop.answer(await submit("Refund them"), "reply", {
    text: "The product Glass kettle",
  });
  expect(recall.requests).toHaveLength(39);
});
