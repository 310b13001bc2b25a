import { join } from "node:path";
import { RunFailedError } from "@tercet/client";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { openBank } from "./support/bank.ts";
import { flawsOf, openBrowser } from "./support/browser.ts";
import { folderWith } from "./support/files.ts";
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
  SPEC,
} from "./support/script.ts";
import { statuses, useStack } from "./support/stack.ts";
import { working } from "./support/workspace-steps.ts";

const bank = openBank();
const stack = useStack({
  env: { TERCET_LEASE_MS: "1000" },
  config: {
    mcpServers: { bank: bank.server, gated: bank.server },
    tools: { gated__pay: { approval: "always" } },
    workspace: {},
    blueprints: {
      default: { limits: { max_replans: 0 } },
      unchecked: { critic: { check_writes: false } },
      runbook: { plan: { steps: [callStep("pay", "gated__pay", { $from: "/input" })] } },
    },
  },
});

const carryOn = { answer: { question: "", carry_on: "It fits.", spec: SPEC, steps: [] } };
const textsIn = (request, section) => sectionOf(request, section)?.map(({ text }) => text);
const paid = (order) => bank.payments(order).map(({ tool, amount }) => `${tool} ${amount}`);
const waitStep = (id, wait, more) => ({ id, description: `Wait at ${id}`, wait, ...more });
const until = (runId, holds) =>
  vi.waitFor(async () => {
    const run = await stack.client.show(runId);
    expect(holds(run)).toBeTruthy();
    return run;
  }, 15_000);
const untilSleeping = (runId) => until(runId, ({ status }) => status === "sleeping");

/** Lets a scripted model stop in the middle of a turn until the test lets it go on. */
function gate() {
  const hooks = {};
  const [reached, opened] = ["arrive", "open"].map(
    (name) => new Promise((resolve) => (hooks[name] = resolve)),
  );
  const pass = () => {
    hooks.arrive();
    return opened;
  };
  return { reached, open: hooks.open, pass };
}

async function expectToReplay(runId) {
  const file = join(folderWith({ "run.json": JSON.stringify(await stack.client.record(runId)) }), "run.json");
  const replay = await stack.cli(["replay", file, "--json"]);
  expect(replay.stdout).toMatch(/"differences": \[\]/);
  expect(replay.code).toBe(0);
}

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

describe("a follow-up", () => {
  test("starts once for two messages at once, and does not repeat the first run's write unasked", async () => {
    const other = await stack.serve("orchestrator");
    const planning = gate();
    const pay = (request) => afterCalling(request, ["bank__pay", { order: "again", amount: 9 }]);
    stack.script({ executor: pay });
    const first = await stack.run("Pay it");
    stack.script({ executor: pay, planner: () => planning.pass().then(() => planOf(draftStep("more"))) });
    const ids = await Promise.all(["One", "Two"].map((text) => stack.client.tell(first.run_id, text)));
    planning.open();
    await other.stop();

    const next = await stack.client.wait(ids[0]);
    expect(ids[1]).toBe(ids[0]);
    expect(next).toMatchObject({ continues: first.run_id, goal: "Pay it", requests: [{ cause: "repeat" }] });
    expect([next.messages.map(({ text }) => text).sort(), paid("again")]).toEqual([
      ["One", "Two"],
      ["pay 9"],
    ]);
    expect(sectionOf(stack.requestsTo("planner").at(-1), "kept_steps")).toMatchObject([
      { output: "Receipt for again" },
    ]);
    expect((await stack.client.show(first.run_id)).continued_as).toBe(next.run_id);
    await stack.answer(next, "done");
    await expectToReplay(next.run_id);
  });

  test("has the files of the whole chain, also for a folder to which the first run was applied", async () => {
    const folder = folderWith({ "a.txt": "0", "b.txt": "0" });
    const writing = (files) => (request) =>
      working(
        request,
        Object.entries(files).map(([path, content]) => ["write", { path, content }]),
        Object.keys(files),
      );
    stack.script({ executor: writing({ "a.txt": "1", "b.txt": "1", "c.txt": "1" }) });
    const first = await stack.client.wait(await stack.client.submit("Edit", { workspace: folder }));
    await stack.client.apply(first.run_id);

    stack.script({
      planner: () => planOf(draftStep("more")),
      executor: writing({ "a.txt": "2", "b.txt": "0" }),
    });
    const told = await stack.cli(["tell", first.run_id, "Change a again, and put b back"]);
    expect([told.code, told.stderr]).toEqual([0, expect.stringContaining("continues it")]);
    expect((await stack.client.diff(first.run_id)).changed.map(({ path }) => path)).toEqual([
      "a.txt",
      "c.txt",
    ]);
    expect((await stack.cli(["apply", first.run_id])).code).toBe(0);
    expect(contentsOf(folder)).toEqual({ "a.txt": "2", "b.txt": "0", "c.txt": "1" });
  });

  test("can be committed to a branch from a HEAD that has the first run's commit", async () => {
    const folder = folderWith({ base: "0" });
    const commit = "git add -A && git -c user.name=t -c user.email=t@example.test commit -qm c";
    sh(folder, `git init -q && git config user.name t && git config user.email t@example.test && ${commit}`);
    const edits =
      (...calls) =>
      (request) =>
        working(
          request,
          calls,
          calls.map(([, { path }]) => path),
        );
    const write = (path, content) => ["write", { path, content }];
    stack.script({ executor: edits(write("base", "1"), write("twice", "1"), write("once", "1")) });
    const first = await stack.client.wait(await stack.client.submit("Edit", { workspace: folder }));
    await stack.client.apply(first.run_id);
    sh(folder, commit);

    stack.script({
      planner: () => planOf(draftStep("more")),
      executor: edits(write("base", "0"), write("twice", "2")),
    });
    await stack.client.wait(await stack.client.tell(first.run_id, "Put base back"));
    const { changed, pull_request } = await stack.client.apply(first.run_id, { branch: "next" });
    expect(changed.map(({ path }) => path)).toEqual(["base", "twice"]);
    expect(pull_request.body).not.toContain("other versions");
    expect(String(sh(folder, "git show next:base next:once next:twice"))).toBe("012");
  });

  test("by a retry with text does not make a runbook's call unasked", async () => {
    const { run_id } = await stack.run({
      goal: "Pay",
      blueprint: "runbook",
      input: { order: "text", amount: 2 },
    });
    await stack.client.cancel(run_id);
    const retried = await stack.client.wait(await stack.client.retry(run_id, { text: "Do not pay" }));
    expect(retried.requests.map(({ cause }) => cause)).toEqual(["message"]);
    await stack.client.cancel(retried.run_id);
  });

  test("by a retry with text carries on from the last checkpoint, and knows why the run was cancelled", async () => {
    const stuck = gate();
    const edits = ["a", "b", "c"].map((path) => ["write", { path, content: path }]);
    stack.script({
      executor: (request) => (exchangesOf(request).length < 3 ? working(request, edits) : stuck.pass()),
    });
    const runId = await stack.client.submit("Edit", { workspace: folderWith({ keep: "" }) });
    await stuck.reached;
    await stack.client.cancel(runId, { text: "Use tabs" });

    stack.script({
      planner: () => carryOn,
      executor: (request) => working(request, [["write", { path: "d", content: "d" }]], ["d"]),
    });
    const retried = await stack.cli(["retry", runId, "--text", "Add d too", "--json"]);
    stuck.open();
    expect(JSON.parse(retried.stdout)).toMatchObject({
      status: "succeeded",
      files_changed: ["a", "b", "c", "d"],
    });
    const [opening] = stack.requestsTo("executor");
    expect(sectionOf(opening, "workspace").already_changed).toHaveLength(3);
    expect(JSON.stringify(opening.messages)).toMatch(/Use tabs.*Add d too/);
  });
});

describe("a wait", () => {
  test("is no request, holds no worker, and outlasts a killed orchestrator", async () => {
    const runId = await stack.client.submit(
      goalOf(
        waitStep("scan", { signal: "scanned", timeout: "7d" }),
        waitStep("pause", { for: "1s" }),
        callStep("pay", "bank__pay", { order: { $from: "/steps/scan/order" }, amount: 3 }),
      ),
    );
    await untilSleeping(runId);
    await vi.waitFor(async () =>
      expect(await stack.client.status()).toMatchObject({
        open_waits: 1,
        open_requests: 0,
        roles: { executor: { queued: 0, in_hand: 0 } },
      }),
    );
    expect((await stack.cli(["show", runId])).stdout).toMatch(
      /Step scan waits for the signal scanned, until .* tercet signal/,
    );
    expect((await stack.cli(["signal", runId, "scaned"])).stderr).toContain("Its steps wait for: scanned");
    expect((await stack.cli(["signal", runId, "scanned", "--data", "{order"])).stderr).toContain(
      "it is not JSON",
    );
    await stack.client.signal(runId, "scanned", { data: { order: "scan" } });
    for (const running of stack.processes.filter(({ service }) => service === "orchestrator"))
      await running.stop("SIGKILL");
    await stack.serve("orchestrator");

    const run = await stack.client.wait(runId);
    expect([run.status, paid("scan")]).toEqual(["succeeded", ["pay 3"]]);
    expect(run.usage.working_time_ms).toBeLessThan(
      Date.parse(run.ended_at) - Date.parse(run.started_at) - 900,
    );
    await vi.waitFor(async () => expect((await stack.client.status()).open_waits).toBe(0));
    await expectToReplay(runId);
  });

  test("that the planner writes runs out, and the next step and its critic are told so", async () => {
    stack.script({
      planner: () =>
        planOf(
          draftStep("w", { wait: "50ms", wait_for_signal: "scan" }),
          draftStep("a", { depends_on: ["w"] }),
        ),
    });
    expect((await stack.run("Wait for the scan")).status).toBe("succeeded");
    for (const asker of ["executor", "critic"])
      expect(sectionOf(stack.requestsTo(asker)[0], "dependencies")).toEqual([
        { step_id: "w", output: { timed_out: true }, waited_for: { signal: "scan", timeout: "50ms" } },
      ]);
  });
});

describe("a typed answer", () => {
  const output = z.object({ refunded: z.number(), note: z.string().default("none") });

  test("is mended by the step that gave it, and comes back parsed", async () => {
    stack.script({
      executor: (request) => done(sectionOf(request, "feedback") ? '{"refunded": 5}' : "I refunded five."),
    });
    expect(await stack.client.run("Refund it", { output })).toEqual({ refunded: 5, note: "none" });
    expect(sectionOf(stack.requestsTo("planner")[0], "result_schemas")).toMatchObject([
      { required: ["refunded"] },
    ]);
  });

  test("is still given by the step that a revision leaves unchanged, beside a new one", async () => {
    const wait = { ...draftStep("scan"), criteria: [], wait: "1d", wait_for_signal: "scan" };
    stack.script({
      planner: (request) =>
        sectionOf(request, "new_messages")
          ? { answer: { ...planOf(draftStep("email")).answer, unchanged_steps: ["scan", "settle"] } }
          : planOf(wait, { ...draftStep("settle"), depends_on: ["scan"] }),
      executor: (request) => done(`{"refunded": ${descriptionIn(request).includes("settle") ? 5 : 0}}`),
    });
    const runId = await stack.client.submit({
      goal: "Refund it",
      output: z.toJSONSchema(output, { io: "input" }),
    });
    await until(runId, ({ status }) => status === "sleeping");
    await stack.client.tell(runId, "Email them now");
    await until(runId, ({ revision }) => revision === 2);
    await stack.client.signal(runId, "scan");
    expect((await stack.client.wait(runId)).result).toEqual({ refunded: 5 });
    const reviewed = sectionOf(stack.requestsTo("final_review").at(-1), "steps");
    expect(reviewed.map(({ id, depends_on }) => [id, depends_on])).toEqual([
      ["scan", []],
      ["email", []],
      ["settle", ["scan"]],
    ]);
  });

  test("throws if the run does not succeed, or the schema cannot be used", async () => {
    const failing = stack.client.run(
      { ...goalOf(waitStep("w", { for: "1d" })), limits: { deadline: "1ms" } },
      { output },
    );
    await expect(failing).rejects.toSatisfy(
      (error) => error instanceof RunFailedError && error.run.status === "failed",
    );
    await expect(stack.client.run("When?", { output: z.date() })).rejects.toThrow(
      "something that JSON can hold",
    );
    await expect(stack.client.submit({ goal: "g", output: { type: "nothing" } })).rejects.toThrow(
      "output is not a valid JSON Schema",
    );
  });

  test("is what tercet run prints", async () => {
    stack.script({ executor: () => done('{"text": "hi"}') });
    const { stdout } = await stack.cli(["run", "Greet", "--output", '{"type": "object"}']);
    expect(JSON.parse(stdout)).toEqual({ text: "hi" });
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
