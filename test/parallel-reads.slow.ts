import { join } from "node:path";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { exchangesOf } from "@tercet/scripted-model";
import { afterAll, beforeEach, expect, test } from "vitest";
import * as z from "zod";
import { folderWith, inRepository } from "./support/files.ts";
import { serveOverHttp } from "./support/http-tool-server.ts";
import { expectToReplayOn } from "./support/replay.ts";
import { done, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

/** What the server has seen. A call answers only once `together` calls have been open at the same time. */
const desk = {};
beforeEach(() => {
  Object.assign(desk, { sent: [], events: [], open: new Set(), intercept: undefined });
});

function createDesk() {
  const server = new McpServer({ name: "desk", version: "1.0.0" });
  const inputSchema = z.object({ key: z.string(), together: z.number().default(1) });
  async function answer({ key, together }) {
    const { events, open } = desk;
    const call = { together };
    const released = new Promise((resolve) => Object.assign(call, { resolve }));
    events.push(`+${key}`);
    open.add(call);
    // The last to come is answered first.
    for (const other of [...open].reverse()) if (open.size >= other.together) other.resolve();
    await released;
    open.delete(call);
    events.push(`-${key}`);
    return { content: [{ type: "text", text: key }] };
  }
  for (const name of ["look", "peek", "watch", "secret", "pay"])
    server.registerTool(
      name,
      { inputSchema, annotations: { readOnlyHint: name !== "pay", destructiveHint: false } },
      answer,
    );
  return server;
}

const handler = createMcpHandler(createDesk, { legacy: "reject" });
const server = await serveOverHttp((request, body) => {
  const key = JSON.parse(body || "{}").params?.arguments?.key;
  if (key) desk.sent.push(key);
  return (key && desk.intercept?.(key)) || handler.fetch(request);
});
afterAll(() => server.close());

const stack = useStack({
  config: {
    mcpServers: {
      desk: { url: server.url },
      asking: {
        command: process.execPath,
        args: [inRepository("test/support/asking-server.mjs")],
        env: { ASKING_NOTES: join(folderWith(), "notes.jsonl") },
      },
    },
    tools: { desk__secret: { approval: "always" }, desk__watch: { polling: true } },
  },
});

const call = (tool) => (key, together) => ({ tool: `desk__${tool}`, arguments: { key, together } });
const [look, peek, watch, secret, pay] = ["look", "peek", "watch", "secret", "pay"].map(call);

function submitTurn(...calls) {
  stack.script({ executor: (request) => (exchangesOf(request).length === 0 ? { calls } : done("Done")) });
  return stack.client.submit(goalOf(modelStep("a")));
}
const runTurn = async (...calls) => stack.client.wait(await submitTurn(...calls));
const resultsShown = () => exchangesOf(stack.requestsTo("executor").at(-1)).map(({ text }) => text);
const journalOf = async ({ run_id }) => (await stack.client.stages(run_id))[0].journal;
const signs = () => desk.events.map(([sign]) => sign).join("");
const timesSent = (key) => desk.sent.filter((sent) => sent === key).length;

test("reads run together, a write waits for them, and later reads wait for the write", async () => {
  const run = await runTurn(
    look("a", 3),
    peek("b", 3),
    look("c", 3),
    pay("p"),
    pay("q"),
    look("d", 2),
    look("e", 2),
  );
  expect(run.status).toBe("succeeded");
  expect(signs()).toBe("+++---+-+-++--");
  expect(desk.events.slice(6, 10)).toEqual(["+p", "-p", "+q", "-q"]);
  expect(resultsShown()).toEqual([..."abcpqde"]);
  const journal = await journalOf(run);
  const results = journal.filter(({ type }) => type === "tool_result");
  expect(results.map(({ text }) => text)).toEqual([..."abcpqde"]);

  const durations = (entries) => entries.map(({ duration_ms }) => duration_ms);
  const longestOfGroups = [
    [0, 3],
    [3, 4],
    [4, 5],
    [5, 7],
  ].map((range) => Math.max(...durations(results.slice(...range))));
  const expectedMs = [...longestOfGroups, ...durations(journal.filter(({ type }) => type === "turn"))];
  expect(run.steps[0].history[0].result.execution_time_ms).toBe(expectedMs.reduce((sum, ms) => sum + ms));
  await expectToReplayOn(stack, run);
});

test("no more than eight run at once", async () => {
  await runTurn(...Array.from({ length: 11 }, (_, n) => look(`k${n}`, n < 8 ? 8 : 3)));
  expect(signs()).toBe(`${"+".repeat(8)}${"-".repeat(8)}+++---`);
});

test("a read that polls, needs approval or has bad arguments is made alone, in its place", async () => {
  const waiting = await runTurn(
    watch("w"),
    look("a"),
    look(7),
    look("b", 2),
    look("c", 2),
    secret("s"),
    look("d"),
  );
  expect(waiting.requests).toMatchObject([{ kind: "approval" }]);
  expect(signs()).toBe("+-+-++--");
  expect((await stack.answer(waiting, "approve")).status).toBe("succeeded");
  expect(desk.events.slice(8)).toEqual(["+s", "-s", "+d", "-d"]);
  expect(resultsShown()[2]).toContain("The call was not made");
});

test("only the read that got a 429, or no answer, is sent again, and the model has the results in order", async () => {
  const answers = {
    limited: [new Response("", { status: 429, headers: { "retry-after": "1" } })],
    flaky: [new Response("", { status: 502 })],
    broken: Array.from({ length: 9 }, () => new Response("", { status: 502 })),
  };
  desk.intercept = (key) => answers[key]?.shift();
  const run = await runTurn(look("limited"), look("flaky"), look("broken"), look("fine"));
  expect(["limited", "flaky", "broken", "fine"].map(timesSent)).toEqual([2, 2, 3, 1]);
  expect(resultsShown()).toEqual(["limited", "flaky", expect.stringContaining("did not answer"), "fine"]);
  await expectToReplayOn(stack, run);
});

test("each question of a server on stdio reaches a person as its own call's", async () => {
  const quote = (key) => ({ tool: "asking__quote", arguments: { key } });
  let run = await runTurn(quote("x"), quote("y"), look("z"));
  for (const [key, seats] of [
    ["x", 1],
    ["y", 2],
  ]) {
    expect(run.requests).toMatchObject([{ elicitation: { message: `Seats for ${key}?` } }]);
    run = await stack.answer(run, "accept", { values: { seats } });
  }
  expect(run.status).toBe("succeeded");
  expect(resultsShown()).toEqual([
    expect.stringMatching(/"key":"x".*"seats":1/),
    expect.stringMatching(/"key":"y".*"seats":2/),
    "z",
  ]);
  await expectToReplayOn(stack, run);
});

test("reads that ask at the same time, and would go on without an answer, each reach a person", async () => {
  let run = await runTurn(
    { tool: "asking__guess", arguments: { key: "x", delay: 200 } },
    { tool: "asking__estimate", arguments: { key: "y", delay: 200 } },
  );
  for (const key of ["x", "y"]) {
    expect(run.requests).toMatchObject([{ elicitation: { message: `Seats for ${key}?` } }]);
    run = await stack.answer(run, "accept", { values: { seats: 2 } });
  }
  expect(resultsShown()).toEqual(Array(2).fill(expect.stringContaining('"seats":2')));
  await expectToReplayOn(stack, run);
});

test("after a crash in the middle of a group, its reads are made again one by one, and the write once", async () => {
  const held = new Set(["r1", "r2"]);
  desk.intercept = (key) => (held.delete(key) ? new Promise(() => {}) : undefined);
  const runId = await submitTurn(look("r1"), look("r2"), pay("once"));
  await expect.poll(() => held.size).toBe(0);
  stack.latest("executor").child.kill("SIGKILL");
  await stack.serve("executor");
  const run = await stack.client.wait(runId);
  expect(run.status).toBe("succeeded");
  expect(desk.events).toEqual(["+r1", "-r1", "+r2", "-r2", "+once", "-once"]);
  await expectToReplayOn(stack, run);
});

test("each read takes a slot of its tool, and gives it back", async () => {
  await stack.latest("executor").stop();
  await stack.serve("executor", { TERCET_CONCURRENCY: "2" });
  await stack.run(goalOf(modelStep("connect")));
  await runTurn(...[..."abcdef"].map((key) => look(key, 2)));
  expect(signs()).toBe("++--++--++--");
});
