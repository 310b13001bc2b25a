import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import { flawsOf, openBrowser } from "./support/browser.ts";
import { startGateway, tokensFile } from "./support/gateway.ts";
import {
  afterCalling,
  calling,
  callStep,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  planOf,
} from "./support/script.ts";
import { statuses } from "./support/stack.ts";
import { carryOn, gate, textsIn, useSteeringStack, waitStep } from "./support/steering.ts";

const { stack, paid, until, untilSleeping, expectToReplay } = useSteeringStack();

describe("a message", () => {
  test.for(["default", "unchecked"])(
    "stops a refund that the model is just asking for, under the %s blueprint",
    async (blueprint) => {
      const [order, thinking] = [`mind-${blueprint}`, gate()];
      stack.script({
        planner: (request) => planOf(draftStep(sectionOf(request, "new_messages") ? "replace" : "refund")),
        async executor(request) {
          if (descriptionIn(request) === "Do replace")
            return afterCalling(request, ["bank__click", { order, amount: 0 }]);
          await thinking.pass();
          return afterCalling(request, ["bank__pay", { order, amount: 40 }]);
        },
      });
      const runId = await stack.client.submit({ goal: "Refund it", blueprint });
      await thinking.reached;
      expect(await stack.client.tell(runId, "Don't refund, send a replacement")).toBe(runId);
      thinking.open();

      const run = await stack.client.wait(runId);
      expect([run.status, paid(order)]).toEqual(["succeeded", ["click 0"]]);
      expect(run.messages).toMatchObject([{ principal: "tester", is_read: true }]);
      expect(textsIn(stack.requestsTo("planner").at(-1), "new_messages")).toEqual([
        "Don't refund, send a replacement",
      ]);
      for (const asker of ["executor", "critic", "final_review"])
        expect(JSON.stringify(stack.requestsTo(asker).at(-1).messages), asker).toContain(
          "send a replacement",
        );
      await expectToReplay(runId);
    },
  );

  test("that the planner lets pass has the model decide anew about a write that the critic had accepted", async () => {
    const checking = gate();
    stack.script({
      planner: (request) => (sectionOf(request, "new_messages") ? carryOn : undefined),
      write_check: () => checking.pass(),
      executor(request) {
        const isTold = JSON.stringify(request.messages.at(-1)).includes("Only 20");
        if (exchangesOf(request).at(-1)?.ok) return done("Paid");
        return calling("bank__pay", { order: "less", amount: isTold ? 20 : 40 });
      },
    });
    const runId = await stack.client.submit("Refund it");
    await checking.reached;
    await stack.client.tell(runId, "Only 20");
    checking.open();
    const run = await stack.client.wait(runId);
    expect([run.status, run.revision, run.steps[0].attempts, paid("less")]).toEqual([
      "succeeded",
      1,
      1,
      ["pay 20"],
    ]);
    await expectToReplay(runId);
  });

  test("holds a call that is approved without a look, and leaves another step's approval open", async () => {
    const reading = gate();
    stack.script({
      async planner(request) {
        if (!sectionOf(request, "new_messages")) return planOf(draftStep("held-a"), draftStep("held-b"));
        await reading.pass();
        return { answer: { ...planOf().answer, unchanged_steps: ["held-b"] } };
      },
      executor: (request) =>
        afterCalling(request, ["gated__pay", { order: descriptionIn(request).slice(3), amount: 1 }]),
    });
    const { run_id, requests } = await stack.run("Pay both");
    const requestOf = (step) => requests.find(({ step_id }) => step_id === step).id;
    await stack.client.tell(run_id, "Not the first");
    await reading.reached;
    await stack.client.answer(run_id, "approve", { request: requestOf("held-a") });
    await until(run_id, ({ tasks }) => tasks.length === 1);
    reading.open();

    const revised = await until(run_id, ({ revision }) => revision === 2);
    expect(revised.requests.map(({ id }) => id)).toEqual([requestOf("held-b")]);
    expect((await stack.answer(revised, "approve")).status).toBe("succeeded");
    expect([paid("held-a"), paid("held-b")]).toEqual([[], ["pay 1"]]);
  });

  test("goes to a person if there is no planner, and an approved call waits for them", async () => {
    const { run_id } = await stack.run({
      goal: "Pay",
      blueprint: "runbook",
      input: { order: "book", amount: 2 },
    });
    await stack.client.tell(run_id, "Is this right?");
    await stack.client.answer(run_id, "approve", { request: "q1" });
    const held = await stack.client.wait(run_id);
    expect([held.requests.map(({ cause }) => cause), paid("book")]).toEqual([["message"], []]);
    expect([(await stack.answer(held, "accept")).status, paid("book")]).toEqual(["succeeded", ["pay 2"]]);
  });

  test("to a goal that is still queued is not lost", async () => {
    await stack.latest("orchestrator").stop();
    stack.script({ planner: () => planOf(draftStep("nothing")) });
    const runId = await stack.client.submit(
      goalOf(callStep("pay", "gated__pay", { order: "queued", amount: 1 })),
    );
    await expect(
      stack.client.tell(runId, "Pay nothing", { signal: AbortSignal.timeout(200) }),
    ).rejects.toThrow("is queued");
    await stack.serve("orchestrator");
    const run = await until(runId, ({ ended_at, messages }) => ended_at && messages.length > 0);
    expect([statuses(run), paid("queued")]).toEqual([{ nothing: "accepted" }, []]);
  });
});

test("the HTTP API takes a schema, messages and signals, from a token that may submit", async () => {
  const gateway = await startGateway(stack, { TERCET_TOKENS: tokensFile() });
  const shop = gateway.as("shop");
  stack.script({ planner: () => carryOn });
  const goal = { ...goalOf(waitStep("w", { signal: "scan" })), run_id: "http", output: { type: "integer" } };
  await shop.post("/runs", goal);
  await untilSleeping("http");
  expect((await shop.get("/runs?status=sleeping")).body.runs).toMatchObject([{ run_id: "http" }]);
  expect((await gateway.as("wall").post("/runs/http/tell", { text: "Hi" })).status).toBe(403);
  expect((await shop.post("/runs/http/tell", { text: " " })).status).toBe(400);
  expect((await shop.post("/runs/nobody/signal", { name: "scan" })).status).toBe(404);
  expect((await shop.post("/runs/http/tell", { text: "Hi" })).body).toEqual({
    outcome: "applied",
    run_id: "http",
  });
  await shop.post("/runs/http/signal", { name: "scan", data: 7 });
  await stack.client.wait("http");
  expect((await shop.get("/runs/http")).body).toMatchObject({ result: 7, messages: [{ principal: "shop" }] });
  expect((await shop.post("/runs/http/signal", { name: "scan" })).status).toBe(409);
  expect((await shop.post("/runs/http/tell", { text: "Thanks" })).body.run_id).toMatch(/^auto-follow-up-/);
});

test("the console shows a wait, takes a message as text, and opens the run that follows one up", async (context) => {
  const { page, complaints } = await openBrowser(context);
  const gateway = await startGateway(stack);
  stack.script({ planner: () => carryOn });
  const runId = await stack.client.submit(goalOf(waitStep("w", { signal: "scan" })));
  const send = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.getByRole("button", { name: "Send message" }).click();
  };

  await page.goto(gateway.linkTo(`/runs/${runId}`));
  await page.getByText("Step w waits for the signal scan.").waitFor();
  await send("Tell this run something", "<b>Hurry</b>");
  await page.getByRole("region", { name: "Messages" }).getByText("local: <b>Hurry</b>").waitFor();
  expect(await flawsOf(page)).toEqual([]);

  await stack.client.signal(runId, "scan");
  await send("Follow this run up", "Thanks");
  await page.waitForURL(/auto-follow-up-/);
  await page.locator("main header").getByRole("link", { name: runId }).waitFor();
  expect(complaints).toEqual([]);
});
