import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { afterAll, expect, test } from "vitest";
import { askingServer } from "./support/asking-server.mjs";
import { flawsOf, openBrowser, PHONE } from "./support/browser.ts";
import { folderWith, inRepository, listen, readLines } from "./support/files.ts";
import { startGateway } from "./support/gateway.ts";
import { tercet } from "./support/processes.ts";
import { afterCalling, callStep, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";
import { terminalFor } from "./support/terminal.ts";

const SECRET = "sk-asking-0123456789abcdef";
const notes = join(folderWith(), "notes.jsonl");
const stdioServer = (ASKING_ERA) => ({
  command: process.execPath,
  args: [inRepository("test/support/asking-server.mjs")],
  env: { ASKING_NOTES: notes, ASKING_ERA, API_TOKEN: SECRET },
});

const sessions = new Map();
const overHttp = createServer(async (incoming, outgoing) => {
  const { method, headers } = incoming;
  let transport = sessions.get(headers["mcp-session-id"]);
  if (!transport) {
    transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await askingServer(notes).connect(transport);
  }
  const body = method === "POST" ? await buffer(incoming) : undefined;
  const response = await transport.handleRequest(
    new Request(`http://${headers.host}/mcp`, { method, headers, body }),
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  Readable.from(response.body ?? []).pipe(outgoing);
});
afterAll(() => void overHttp.close().closeAllConnections());

const stack = useStack(async () => ({
  config: {
    mcpServers: {
      old: stdioServer("old"),
      new: stdioServer("new"),
      web: { url: `http://127.0.0.1:${await listen(overHttp)}/mcp` },
      all: { command: inRepository("test/node_modules/.bin/mcp-server-everything") },
    },
    tools: { old__book: { timeout: "3s" }, new__reserve: { identity: ["key"] } },
  },
}));

const notesOn = (key) => readLines(notes).filter((note) => note.key === key);
const startsOf = (key) => notesOn(key).filter(({ event }) => event === "began");
const letGo = (key) => writeFileSync(`${notes}.${key}`, "");
const calling = (tool, args, more) => stack.run({ ...goalOf(callStep("a", tool, args)), ...more });
const seats = (run, count) => stack.answer(run, "accept", { values: { seats: count } });
const accepted = (count) => ({ action: "accept", content: { seats: count } });
const outputOf = (run) => JSON.parse(run.output.a);
const resultOf = (run) => run.steps[0].history.at(-1).result;
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

async function expectToReplay({ run_id }) {
  const replayed = await stack.cli(["replay", run_id]);
  expect(replayed, replayed.stdout + replayed.stderr).toMatchObject({ code: 0 });
}

test("a form in an open call reaches a person, and the answer reaches the tool, which runs once", async () => {
  stack.script({ executor: (request) => afterCalling(request, ["old__book", { key: "form" }]) });
  const run = await stack.run(goalOf(modelStep("a", { done_when: "It is booked" })));
  expect(run.requests).toMatchObject([
    {
      kind: "elicitation",
      cause: "form",
      choices: ["accept", "decline", "cancel"],
      call: { tool: "old__book" },
      elicitation: { server: "old", message: "Seats for form?", schema: { required: ["seats"] } },
    },
  ]);
  await expect(seats(run, 10)).rejects.toThrow('"seats" must be a whole number, at least 1 and at most 9');
  expect(await stack.cli(["answer", "--all", "--yes"])).toMatchObject({ code: 2 });
  expect((await stack.cli(["inbox"])).stdout).toMatch(
    /The server old says:\n\s+│ Seats for form\?.*--values JSON/s,
  );
  // The tool's timeout passes while the person thinks.
  await eventually(() => Date.now() - Date.parse(run.requests[0].raised_at)).toBeGreaterThan(3_200);

  await stack.cli(["answer", run.run_id, "accept", "--request", "q1", "--values", '{"seats": 2}']);
  const ended = await stack.client.wait(run.run_id);
  expect(ended.status).toBe("succeeded");
  expect(ended.output.a).toContain(JSON.stringify(accepted(2)));
  expect(ended.usage.working_time_ms).toBeLessThan(3_000);
  expect(startsOf("form")).toHaveLength(1);
  expect(JSON.stringify(stack.requestsTo("critic"))).toMatch(
    /server_asked_a_person.*Seats for form.*seats\W+2/,
  );
  await expectToReplay(ended);
});

test.each(["old", "web"])(
  "runs that ask at once on one connection get their own questions: %s",
  async (server) => {
    const keys = [1, 2, 3, 4].map((number) => `${server}-${number}`);
    const delay = (index) => (server === "web" ? 900 - 200 * index : 0);
    const runs = await Promise.all(
      keys.map((key, index) => calling(`${server}__hire`, { key, delay: delay(index) })),
    );
    expect(runs.map(({ requests }) => requests[0].elicitation?.message)).toEqual(
      keys.map((key) => `Seats for ${key}?`),
    );
    const ended = await Promise.all(runs.map((run, index) => seats(run, index + 1)));
    expect(ended.map(outputOf)).toEqual(keys.map((key, index) => ({ key, answers: [accepted(index + 1)] })));
    expect(keys.flatMap(startsOf)).toHaveLength(4);
  },
);

test("a question is not shown on another run's open call, nor on a guess", async () => {
  const slow = await stack.client.submit(goalOf(callStep("a", "old__slow", { key: "slow" })));
  await eventually(() => startsOf("slow")).toHaveLength(1);
  const asking = calling("old__book", { key: "beside" });
  await eventually(() => startsOf("beside")).toHaveLength(1);
  letGo("slow");
  expect(await stack.client.wait(slow)).toMatchObject({ status: "succeeded", answers: [] });
  expect(outputOf(await seats(await asking, 1)).key).toBe("beside");

  const [write, read] = await Promise.all([
    calling("old__rent", { key: "clash-1", delay: 2_000 }),
    calling("old__quote", { key: "clash-2", delay: 2_000 }),
  ]);
  expect(write.requests).toMatchObject([
    { kind: "unknown_outcome", message: expect.stringContaining("cannot tell which") },
  ]);
  expect(startsOf("clash-1")).toHaveLength(1);
  expect(read.requests[0].elicitation.message).toBe("Seats for clash-2?");
  await Promise.all([stack.answer(write, "fail"), seats(read, 1)]);
});

test("a call may ask several times, together or in turn, up to a bound", async () => {
  const both = await calling("old__quote", { key: "both", together: ["out", "back"] });
  const second = await seats(both, 1);
  expect(second.requests[0].elicitation.message).toBe("Seats for back?");
  expect(outputOf(await stack.answer(second, "decline")).answers).toEqual([
    accepted(1),
    { action: "decline" },
  ]);

  let run = await calling("old__book", { key: "endless", times: 99 });
  while (run.requests[0]?.kind === "elicitation") run = await seats(run, 1);
  expect(run.answers).toHaveLength(10);
  expect(resultOf(run).error).toContain("more than 10 questions");
  expect(startsOf("endless")).toHaveLength(1);
});

test("a write whose question was declined is not taken as made, although its tool reports no error", async () => {
  const held = await stack.answer(await calling("old__book", { key: "declined" }), "decline");
  const asked = await stack.answer(await calling("new__reserve", { key: "declined-new" }), "decline");
  for (const run of [held, await stack.answer(asked, "accept")]) {
    expect(run.status).not.toBe("succeeded");
    expect(run.steps[0].history).toMatchObject([{ writes: [{ outcome: "unknown" }] }]);
    expect(resultOf(run).error).toContain('"action":"decline"');
  }
  expect(startsOf("declined")).toHaveLength(1);
});

test("a cancelled run and an expired request let the server go, and answer nothing", async () => {
  const run = await calling("old__book", { key: "cancelled" });
  await stack.client.cancel(run.run_id);
  expect((await stack.client.wait(run.run_id)).reason).toContain(
    "It is not known whether this write happened",
  );
  await eventually(() => notesOn("cancelled").at(-1).event).toContain("The run was stopped");

  await calling("old__book", { key: "expired" }, { limits: { max_wait: "1s" } });
  await eventually(() => notesOn("expired").at(-1).event).toContain("was given up");
  expect(startsOf("expired")).toHaveLength(1);
});

test("when the server has stopped waiting, a write is repeated only on a person's word", async () => {
  const run = await calling("old__book", { key: "late", timeout: 1_500 });
  await eventually(() => notesOn("late")).toHaveLength(2);
  const doubted = await seats(run, 3);
  expect(doubted.requests).toMatchObject([
    { kind: "unknown_outcome", message: expect.stringContaining("stopped waiting") },
  ]);
  expect(startsOf("late")).toHaveLength(1);
  const ended = await stack.answer(doubted, "repeat");
  expect(outputOf(ended).answers).toEqual([accepted(3)]);
  await expectToReplay(ended);
});

test("a call that was refused for a link is sent again only when a person accepts", async () => {
  const run = await calling("old__pay", { key: "link", url: "https://pay.example/in" });
  expect(run.requests).toMatchObject([
    {
      cause: "link",
      message: expect.stringContaining("sent again"),
      elicitation: { url: "https://pay.example/in" },
    },
  ]);
  const askedAgain = await stack.answer(run, "accept");
  expect(askedAgain.requests).toMatchObject([{ id: "q2", cause: "link" }]);
  letGo("link");
  const ended = await stack.answer(askedAgain, "accept");
  expect(ended.status).toBe("succeeded");
  expect(new Set(startsOf("link").map(({ idempotency_key }) => idempotency_key)).size).toBe(1);
  await expectToReplay(ended);

  const declined = await stack.answer(
    await calling("old__pay", { key: "no", url: "https://pay.example" }),
    "decline",
  );
  expect(declined.steps[0].history).toMatchObject([{ writes: [{ outcome: "unknown" }] }]);
  expect(startsOf("no")).toHaveLength(1);
});

test("on the newest protocol the call is sent again with its state and all its answers", async () => {
  const link = await seats(await calling("new__reserve", { key: "state" }), 4);
  expect(link.requests[0].cause).toBe("link");
  expect(startsOf("state")).toHaveLength(1);
  const ended = await stack.answer(link, "accept");
  expect(outputOf(ended)).toEqual({
    state: "state of state",
    seats: accepted(4),
    terms: { action: "accept" },
  });
  await expectToReplay(ended);

  // The tool has run once, so a refusal of the second request does not show that nothing was changed.
  const refused = await stack.answer(
    await seats(await calling("new__reserve", { key: "f", forgets: true }), 1),
    "accept",
  );
  expect(refused.steps[0].history).toMatchObject([{ writes: [{ outcome: "unknown" }] }]);
});

test("an answer is not sent if another run has made the same write meanwhile", async () => {
  const first = await seats(await calling("new__reserve", { key: "rival" }), 1);
  const second = await calling("new__reserve", { key: "rival" });
  expect(second.requests[0].kind).toBe("unknown_outcome");
  const made = await stack.answer(await seats(await stack.answer(second, "repeat"), 2), "accept");
  expect(made.status).toBe("succeeded");
  expect((await stack.answer(first, "accept")).requests[0]).toMatchObject({ cause: "repeat" });
  expect(startsOf("rival")).toHaveLength(3);
});

test("what cannot be put to a person fails with its cause, and secrets are hidden", async () => {
  const once = { limits: { max_attempts: 1 } };
  const errorOf = async (tool, args) => resultOf(await calling(tool, { key: tool, ...args }, once)).error;
  expect(await errorOf("old__sample")).toContain("sampling, an MCP feature that Tercet does not offer");
  expect(await errorOf("new__reserve", { needsModel: true })).toContain(
    "MCP feature that Tercet does not offer",
  );
  expect(await errorOf("old__pay", { url: "javascript:alert(1)" })).toContain("not an http or https address");

  const run = await calling("old__quote", { key: SECRET });
  expect(run.requests[0].elicitation.message).toBe("Seats for [secret API_TOKEN]?");
  await seats(run, 1);
});

test("the console shows a real form, and a link that only a click opens", async (context) => {
  const { page, complaints } = await openBrowser(context);
  const gateway = await startGateway(stack);
  const form = await calling("all__trigger-elicitation-request", {});
  await page.goto(gateway.linkTo(`/runs/${form.run_id}`));
  const card = page.getByRole("article", { name: `Request q1 of ${form.run_id}` });
  await card.getByLabel("Your full, legal name").fill("Ada");
  await card.getByLabel("Agree to the terms").selectOption("Yes");
  await card.getByLabel("Choose your favorite hero").selectOption("Wonder Woman");
  await card.getByLabel("Salmon").check();
  await card.getByLabel("Your favorite integer").fill("101");
  await card.getByRole("button", { name: "Send the form" }).click();
  await card.getByText('"integer" must be a whole number').waitFor();
  await page.setViewportSize(PHONE);
  expect(await flawsOf(page)).toEqual([]);
  await card.getByLabel("Your favorite integer").fill("7");
  await card.getByRole("button", { name: "Send the form" }).click();
  await card.getByText("You chose accept").waitFor();
  const ended = await stack.client.wait(form.run_id);
  expect(JSON.parse(ended.output.a.split("Raw result:")[1]).content).toMatchObject({
    name: "Ada",
    check: true,
    integer: 7,
    number: 3.14,
    titledSingleSelectEnum: "hero-3",
    titledMultipleSelectEnum: ["fish-1", "fish-2"],
  });

  const url = "https://bank.example@pay.example/in";
  const link = await calling("all__trigger-url-elicitation", { url, message: "<img src=x>" });
  await page.goto(gateway.linkTo(`/runs/${link.run_id}`));
  expect(await page.getByRole("link", { name: "Open the link on pay.example" }).getAttribute("href")).toBe(
    url,
  );
  expect(await page.locator(".server-question").innerText()).toContain("<img src=x>");
  // The page may hear that the request has closed before it gets the reply to its own answer.
  await page.route("**/answer", async (route) => {
    const response = await route.fetch();
    await page.getByText("Waiting for you").waitFor({ state: "hidden" });
    await route.fulfill({ response });
  });
  await page.getByRole("button", { name: "I have opened the link" }).click();
  await page.getByText("You chose accept").waitFor();
  expect((await stack.client.wait(link.run_id)).output.a).toContain("User completed");
  expect(complaints).toEqual([]);
});

test("a terminal asks for each field, and keeps what was typed when a value is refused", async (context) => {
  const run = await calling("old__book", { key: "terminal" });
  const terminal = terminalFor(context, stack.env);
  terminal.start("watch", run.run_id);
  const typeAfter = async (prompt, ...keys) => {
    await eventually(() => terminal.screen().trimEnd()).toMatch(prompt);
    terminal.type(...keys, "Enter");
  };
  await typeAfter(/leaves it open\):$/, "accept");
  await typeAfter(/seats:$/, "12");
  await typeAfter(/Send \{"seats":12\}\? \[y\/N\]$/, "y");
  await typeAfter(/at most 9.*leaves it open\):$/s, "accept");
  await typeAfter(/seats: 12$/, "BSpace");
  await typeAfter(/Send \{"seats":1\}\? \[y\/N\]$/, "y");
  await eventually(terminal.screen).toContain("exit 0");
  expect(outputOf(await stack.client.show(run.run_id)).answers).toEqual([accepted(1)]);
});

test("with no lasting stack, a read is sent anew and gets the answer that was given", async () => {
  const cwd = folderWith({
    "tercet.yaml": { mcpServers: { old: stdioServer("old") } },
    "goal.yaml": { run_id: "alone", ...goalOf(callStep("a", "old__quote", { key: "alone" })) },
  });
  expect(await tercet(["run", "--file", "goal.yaml"], { cwd })).toMatchObject({ code: 3 });
  const answered = await tercet(
    ["answer", "alone", "accept", "--request", "q1", "--values", '{"seats":5}', "--json"],
    { cwd },
  );
  expect(outputOf(JSON.parse(answered.stdout)).answers).toEqual([accepted(5)]);
});

test("a restored run doubts a write that asked before the backup, and makes one that asks afterwards", async () => {
  const { run_id } = await seats(await calling("new__reserve", { key: "restored" }), 1);
  await stack.latest("executor").stop();
  expect(await stack.cli(["hold"], { env: stack.envOf("admin") })).toMatchObject({ code: 0 });
  await stack.serve("executor");
  await stack.answer({ run_id }, "retry", { request: "q3" });
  const doubted = await stack.answer({ run_id }, "accept");
  expect(doubted.requests).toMatchObject([{ kind: "unknown_outcome" }]);
  expect(startsOf("restored")).toHaveLength(1);
  expect(await stack.answer(doubted, "repeat")).toMatchObject({ status: "succeeded", requests: [] });
});

test("an answer finds the executor that holds the call, and a killed executor repeats no write", async () => {
  const holder = stack.latest("executor");
  const [lost, kept] = [await calling("old__book", { key: "lost" }), []];
  for (const key of ["kept-1", "kept-2", "kept-3"]) kept.push(await calling("old__book", { key }));
  const stateless = await seats(await calling("new__reserve", { key: "moved" }), 1);
  await stack.serve("executor");
  for (const run of kept) expect((await seats(run, 1)).status).toBe("succeeded");

  await holder.stop("SIGKILL");
  expect((await stack.answer(stateless, "accept")).status).toBe("succeeded");
  const doubted = await seats(lost, 6);
  expect(doubted.requests).toMatchObject([
    { kind: "unknown_outcome", message: expect.stringContaining("was lost") },
  ]);
  expect(startsOf("lost")).toHaveLength(1);
  expect(outputOf(await stack.answer(doubted, "repeat")).answers).toEqual([accepted(6)]);
});
