import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { Webhook } from "standardwebhooks";
import { afterAll, describe, expect, test } from "vitest";
import { listen } from "./support/files.ts";
import { startGateway } from "./support/gateway.ts";
import { afterCalling, callStep, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { SERVICES, statuses, useStack } from "./support/stack.ts";
import { terminalFor } from "./support/terminal.ts";

const SECRET = `whsec_${Buffer.from("a secret that is long enough").toString("base64")}`;
const received = [];
let refusal = () => undefined;

const receiver = createServer(async (request, response) => {
  const notice = new Webhook(SECRET).verify(await text(request), request.headers);
  const status = refusal(notice) ?? 204;
  received.push({ ...notice, id: request.headers["webhook-id"], path: request.url, status });
  response.writeHead(status, { location: "/elsewhere" }).end();
});
afterAll(() => once(receiver.close(), "close"));

const stack = useStack(async () => ({
  env: { TERCET_LEASE_MS: "2000" },
  config: {
    tools: { "ledger__p*": { approval: { amount: { above: 100 } }, identity: ["key"] } },
    webhooks: { ops: { url: `http://127.0.0.1:${await listen(receiver)}/hook`, secret: SECRET } },
  },
}));

const erasing = (key, more) => callStep(key, "ledger__erase", { key }, { depends_on: [], ...more });

test("a gated call parks before it is made, survives a restart of everything, and repeats nothing", async () => {
  const calls = [5, 500, 6].map((amount) => ({
    tool: "ledger__pay",
    arguments: { key: `turn-${amount}`, amount },
  }));
  stack.script({ executor: (request) => (exchangesOf(request).length === 0 ? { calls } : done("Paid")) });
  const paid = () =>
    stack
      .ledger()
      .filter(({ key }) => key.startsWith("turn-"))
      .map(({ amount }) => amount);
  const run = await stack.run(
    goalOf(modelStep("pay"), callStep("other", "ledger__look", { key: "k" }, { depends_on: [] })),
  );
  expect(statuses(run)).toEqual({ pay: "waiting", other: "accepted" });
  expect(run.requests).toMatchObject([
    { kind: "approval", call: calls[1], message: expect.stringContaining("amount is above 100") },
  ]);
  expect(paid()).toEqual([5]);

  await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));
  await Promise.all(SERVICES.map((service) => stack.serve(service)));
  await expect.poll(() => stack.client.inbox()).toMatchObject([{ run_id: run.run_id, id: "q1" }]);
  expect((await stack.answer(run, "approve")).status).toBe("succeeded");
  expect(paid()).toEqual([5, 500, 6]);
  expect(stack.requestsTo("executor")).toHaveLength(2);
  expect(await stack.client.inbox()).toEqual([]);
});

test("edited arguments are checked, are what runs, reach both models, and hold in a retry", async () => {
  const asked = { key: "edit", amount: 900 };
  const edited = { key: "edit", amount: 90 };
  stack.script({
    executor: (request) => afterCalling(request, ["ledger__pay", asked]),
    critic: (request) => verdictOf(request, sectionOf(request, "step").attempt === 1 ? "retry" : "accept"),
  });
  const { run_id } = await stack.run(goalOf(modelStep("a")));
  const approve = (json) =>
    stack.cli(["answer", run_id, "approve", "--request", "q1", "--arguments", json, "--text", "A tenth"]);
  const refused = await Promise.all(['{"key": 7}', "{key", "[]"].map(approve));
  expect(
    refused.map(({ code, stderr }) => [code, /must be string|not JSON|must be an object/.test(stderr)]),
  ).toEqual(Array(3).fill([2, true]));

  expect((await approve(JSON.stringify(edited))).code).toBe(0);
  expect(await stack.client.wait(run_id)).toMatchObject({
    status: "succeeded",
    answers: [{ arguments: edited }],
  });
  expect(stack.ledger("edit")).toMatchObject([edited]);
  const told = stack.requestsTo("executor").flatMap(exchangesOf);
  expect(
    told.map(({ text }) => text.includes(`what ran: ${JSON.stringify(edited)}. They said: A tenth`)),
  ).toEqual([true, true]);
  expect(sectionOf(stack.requestsTo("critic")[0], "calls")).toMatchObject([
    { arguments: edited, edited_from: asked },
  ]);
});

test("an answer that names no request shows the approval, and is given only if that is confirmed", async (context) => {
  const { run_id } = await stack.run(goalOf(erasing("unseen")));
  expect(await stack.cli(["answer", run_id, "approve", "--yes"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"key": "unseen".*--request q1/s),
  });

  const terminal = terminalFor(context, stack.env);
  terminal.start("answer", run_id, "approve");
  await expect.poll(terminal.screen).toMatch(/"key": "unseen".*Answer q1 with approve\?/s);
  expect(stack.ledger("unseen")).toEqual([]);
  terminal.type("y", "Enter");
  await expect.poll(() => stack.ledger("unseen")).toHaveLength(1);
});

test("a denial goes back to the model with the person's text", async () => {
  stack.script({ executor: (request) => afterCalling(request, ["ledger__erase", { key: "denied" }]) });
  await stack.answer(await stack.run(goalOf(modelStep("a"))), "deny", { text: "Archive it" });
  expect(exchangesOf(stack.requestsTo("executor")[1])).toMatchObject([
    { ok: false, text: expect.stringContaining("They said: Archive it") },
  ]);
  expect(stack.ledger("denied")).toEqual([]);
});

test("of answers at the same time exactly one wins, and requests are answered in any order", async () => {
  const second = await stack.serve("orchestrator");
  const run = await stack.run(goalOf(erasing("race-1"), erasing("race-2")));
  for (const { id } of run.requests.toReversed()) {
    const outcomes = await Promise.allSettled(
      Array.from({ length: 6 }, () => stack.client.answer(run.run_id, "approve", { request: id })),
    );
    expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
      Array(5).fill(expect.stringContaining("already answered: tester chose approve")),
    );
  }
  expect((await stack.client.wait(run.run_id)).status).toBe("succeeded");
  expect([stack.ledger("race-1").length, stack.ledger("race-2").length]).toEqual([1, 1]);
  await second.stop();
});

test("an approval that expires is denied, and the review that follows fails the run", async () => {
  const runId = await stack.client.submit({ ...goalOf(erasing("expired")), limits: { max_wait: "100ms" } });
  await expect.poll(async () => (await stack.client.show(runId)).status).toBe("failed");
  const { reason, answers } = await stack.client.show(runId);
  expect(reason).toMatch(/q2 \(review\) expired.*Nobody approved this call in time/s);
  expect(answers.map(({ choice }) => choice)).toEqual(["expired", "expired"]);
  expect(stack.ledger("expired")).toEqual([]);
});

test("the inbox gives a review its context, and prints no text that a terminal would act on or hide", async () => {
  const nasty = "\u001b[2J\u009b\r\u202e";
  stack.script({
    executor: (request) =>
      afterCalling(request, [
        "ledger__look",
        { key: `seen${nasty}`, after: sectionOf(request, "feedback")?.length },
      ]),
    critic: (request) => verdictOf(request, "retry", `Reason ${sectionOf(request, "step").attempt}${nasty}`),
  });
  const hiding = callStep("b", "ledger__erase", { key: `a  b\u200b\u{E0041}${nasty}` }, { depends_on: [] });
  const run = await stack.run({
    ...goalOf(modelStep("a", { description: `The step${nasty}` }), hiding),
    goal: `Goal${nasty}`,
  });
  await expect.poll(() => stack.client.inbox()).toHaveLength(2);
  const { stdout } = await stack.cli(["inbox"]);
  expect(stdout).toMatch(
    /Step: The step.*Attempt 1.*ledger__look.*critic: Reason 1.*Reason 2.*Attempt 3.*Reason 3/s,
  );
  expect(stdout).toContain(String.raw`"a  b\u200b\udb40\udc41`);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  await stack.client.cancel(run.run_id);
});

describe("a webhook", () => {
  const about = (run) => received.filter(({ data }) => data.run_id === run.run_id);

  test("is told of a request and of the ending, signed, until it takes them, and no redirect is followed", async () => {
    const refusals = [307, 500];
    refusal = ({ data }) => (data.goal === "Tell" ? refusals.shift() : undefined);
    const run = await stack.run({ ...goalOf(erasing("told")), goal: "Tell" });
    await expect.poll(() => about(run).map(({ status }) => status)).toEqual([307, 500, 204]);
    expect(new Set(about(run).map(({ id, path }) => `${id} ${path}`)).size).toBe(1);
    expect(about(run)[0]).toMatchObject({
      type: "request_raised",
      data: { request: { id: "q1", call: { tool: "ledger__erase" } } },
    });

    await stack.answer(run, "approve");
    await expect
      .poll(() => about(run).at(-1))
      .toMatchObject({ type: "run_ended", data: { status: "succeeded" } });
  });

  test("is given the critic's sentence about a call, as the HTTP API is", async () => {
    refusal = () => undefined;
    stack.script({ executor: (request) => afterCalling(request, ["ledger__erase", { key: "summarised" }]) });
    const run = await stack.run(goalOf(modelStep("a")));
    await expect.poll(() => about(run)[0]?.data.request.summary).toBe("It calls ledger__erase.");
    const gateway = await startGateway(stack);
    expect((await gateway.get(`/runs/${run.run_id}`)).body.requests[0].summary).toBe(
      "It calls ledger__erase.",
    );
  });

  test("is told by another orchestrator if the first dies", async () => {
    refusal = () => 503;
    const run = await stack.run(goalOf(modelStep("a")));
    await expect.poll(() => stack.logs().some(({ msg }) => msg.includes("it answered 503"))).toBe(true);
    await expect.poll(() => about(run).length).toBeGreaterThan(0);
    await Promise.all(
      stack.processes
        .filter(({ service }) => service === "orchestrator")
        .map((running) => running.stop("SIGKILL")),
    );
    refusal = () => undefined;
    await stack.serve("orchestrator");
    await expect.poll(() => about(run).at(-1).status).toBe(204);
  });
});
