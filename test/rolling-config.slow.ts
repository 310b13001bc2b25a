import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { exchangesOf } from "@tercet/scripted-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith, listen, readLines } from "./support/files.ts";
import { afterCalling, callStep, goalOf, modelStep } from "./support/script.ts";
import { ledgerServer, useStack } from "./support/stack.ts";

const RUNS = 8;
const told = [];
const receiver = createServer(async (request, response) => {
  told.push({ path: request.url, ...(await json(request)) });
  response.end();
});
const origin = `http://127.0.0.1:${await listen(receiver)}`;
afterAll(() => void receiver.close());

const webhook = (path) => ({ url: `${origin}${path}`, secret: "s".repeat(32), events: ["run_ended"] });
const requiring = (name) => ({ input: { type: "object", required: [name] } });
const books = join(folderWith(), "books.jsonl");
const mcpServers = { ledger: ledgerServer(join(folderWith(), "ledger.jsonl")) };
const OLD = { mcpServers, blueprints: { changed: requiring("old") }, webhooks: { old: webhook("/old") } };
const NEW = {
  mcpServers: { ...mcpServers, books: ledgerServer(books) },
  blueprints: { added: {}, changed: requiring("new") },
  webhooks: { ...OLD.webhooks, added: webhook("/added") },
};

// The old copies start last, as when one is restarted in the middle of a roll.
const stack = useStack({ config: NEW });
beforeAll(async () => {
  const env = { TERCET_CONFIG: join(folderWith({ "old.yaml": OLD }), "old.yaml") };
  await Promise.all(["orchestrator", "executor"].map((service) => stack.serve(service, env)));
});

const runMany = (goalFor) => Promise.all(Array.from({ length: RUNS }, (_, n) => stack.run(goalFor(n))));
const looking = goalOf(callStep("a", "ledger__look", { key: "k" }));
const statusesOf = (runs) => [...new Set(runs.map(({ status }) => status))];

test("a goal reaches the orchestrator that has its blueprint, or whose blueprint takes it", async () => {
  expect(statusesOf(await runMany(() => ({ ...looking, blueprint: "added" })))).toEqual(["succeeded"]);
  const changed = (n) => ({ ...looking, blueprint: "changed", input: { [n % 2 ? "old" : "new"]: 1 } });
  expect(statusesOf(await runMany(changed))).toEqual(["succeeded"]);
});

test("a goal that no config takes is still refused", async () => {
  expect(await stack.run({ ...looking, blueprint: "misspelt" })).toMatchObject({
    status: "failed",
    reason: expect.stringContaining('blueprint "misspelt" is not in'),
  });
});

test("every ending reaches a webhook that only the new orchestrator has, once", async () => {
  const ids = (await runMany(() => looking)).map(({ run_id }) => run_id).sort();
  const toldAt = (at) =>
    told.flatMap(({ path, data }) => (path === at && ids.includes(data.run_id) ? [data.run_id] : []));
  await expect.poll(async () => (await stack.client.status()).unsent_notices).toBe(0);
  await expect
    .poll(() => [toldAt("/old").sort(), toldAt("/added").sort()], { timeout: 10_000 })
    .toEqual([ids, ids]);
});

test("a step reaches the executor that has its tool, whether or not the step names it", async () => {
  const calls = await runMany((n) => goalOf(callStep("a", "books__pay", { key: `call${n}` })));
  stack.script({ executor: (request) => afterCalling(request, ["books__look", { key: "model" }]) });
  const modelled = await runMany(() => goalOf(modelStep("a")));
  expect(statusesOf([...calls, ...modelled])).toEqual(["succeeded"]);
  expect(readLines(books)).toHaveLength(2 * RUNS);
  expect(stack.requestsTo("executor").flatMap(exchangesOf)).toHaveLength(RUNS);
});

test("the planner is told of the new tool, though an old executor started last", async () => {
  await stack.run("Plan it");
  expect(JSON.stringify(stack.requestsTo("planner"))).toContain("books__pay");
});

test("doctor says whose configs differ, and the catalogue follows the copies that are left", async () => {
  const { stdout } = await stack.cli(["doctor"]);
  expect(stdout).toContain("The orchestrators run 2 different configs");
  expect(stdout).toContain("with blueprint added, webhook added");
  expect(stdout).toContain("The executors run 2 different configs");

  const isReplaced = ({ service }) => service === "orchestrator" || service === "executor";
  await Promise.all(
    stack.processes
      .slice(0, 4)
      .filter(isReplaced)
      .map((running) => running.stop()),
  );
  expect((await stack.cli(["doctor"])).stdout).not.toContain("different configs");
  const names = async () => (await stack.client.fleet()).catalogue.tools.map(({ name }) => name);
  await expect.poll(names).not.toContain("books__pay");
  expect(await names()).toContain("ledger__pay");
});

test("a new executor that cannot do a step does not keep it from the old ones", async () => {
  const env = { TERCET_CONFIG: join(folderWith({ "new.yaml": NEW }), "new.yaml"), TERCET_CONCURRENCY: "1" };
  await stack.serve("executor", env);
  // Its one slot is taken for good.
  const hold_until = join(folderWith(), "open");
  await stack.client.submit(goalOf(callStep("a", "books__look", { key: "held", hold_until })));
  await expect.poll(() => readLines(books).at(-1).key).toBe("held");
  expect((await stack.run(goalOf(modelStep("a")))).status).toBe("succeeded");
});
