import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { withRepository } from "../packages/workspace/src/index.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  calling,
  callStep,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
} from "./support/script.ts";
import { ledgerServer, useStack } from "./support/stack.ts";

const TOKEN = "kettle-7f3a9c1e5b2d8046-kettle";
const WRITTEN = "written-into-the-config-4471";
const HOOK = "signing-value-9917-of-the-hook";
const ANY_SECRET = /kettle-7f3a|written-into|signing-value/;

const desk = createServer((_request, response) => response.end());
await once(desk.listen(0, "127.0.0.1"), "listening");
afterAll(() => desk.close());

const variable = (name) => `\${${name}}`;
const memory = { lessons: true, playbooks: true };
// As in a deployment, only the executor has the variable.
const stack = useStack({
  services: ["orchestrator", "planner", "critic"],
  config: {
    mcpServers: {
      ledger: {
        ...ledgerServer(""),
        env: { LEDGER: join(folderWith(), "ledger"), SHOP_TOKEN: variable("SHOP_TOKEN"), SHOP_KEY: WRITTEN },
      },
    },
    webhooks: {
      desk: { url: `http://127.0.0.1:${desk.address().port}/`, secret: HOOK, events: ["request_raised"] },
    },
    workspace: { shell: true },
    blueprints: { private: { memory }, shared: { memory: { ...memory, shared: true } } },
  },
});
beforeAll(() => stack.serve("executor", { SHOP_TOKEN: TOKEN }));

// Git repeats the start of the first line above a later hunk, and cuts it inside the token.
const SETTINGS = `${"header".padEnd(60, "_")} = ${TOKEN}\n${"\n".repeat(9)}key = ${WRITTEN}\nmode = old\ntoken = ${TOKEN}\n`;

async function changeSettings(criteria) {
  stack.script({
    executor: (request) =>
      exchangesOf(request).length === 0
        ? calling("workspace__edit", { path: "settings.ini", old_text: "mode = old", new_text: "mode = new" })
        : done("Changed", { files_changed: ["settings.ini"] }),
  });
  const workspace = folderWith({
    "settings.ini": SETTINGS,
    "other.bin": `\0${HOOK}\0`,
    "plain.txt": "plain",
  });
  const step = modelStep("a", { done_when: "The mode is new", ...(criteria && { criteria }) });
  const run = await stack.client.wait(await stack.client.submit(goalOf(step), { workspace }));
  expect(run).toMatchObject({ status: "succeeded", files_changed: ["settings.ini"] });
  return run;
}

async function expectNoSecretsKept({ run_id }) {
  const kept = [stack.model.requests, await stack.client.stages(run_id), await stack.client.events(run_id)];
  expect(JSON.stringify(kept)).not.toMatch(ANY_SECRET);
}

/** The contents of every git object in a recording. */
function filesIn({ blobs, run_id }) {
  const store = { get: async (name) => Buffer.from(blobs[name], "base64") };
  const snapshots = Object.keys(blobs).filter((name) => atob(blobs[name]).startsWith("{"));
  return withRepository(store, run_id, async (repository) => {
    for (const id of snapshots) await repository.fetch(id);
    return String(await repository.git.bytes(["cat-file", "--batch", "--batch-all-objects"]));
  });
}

async function save(source, env) {
  const file = join(folderWith(), "run.json");
  const { code, stderr } = await stack.cli(["replay", source, "--save", file], { env });
  expect(code, stderr).toBe(0);
  return { file, stderr, recording: JSON.parse(readFileSync(file, "utf8")) };
}

test("the critic's diff hides the config's secrets, also those that only the executor has", async () => {
  const run = await changeSettings();
  expect(sectionOf(stack.requestsTo("critic")[0], "diff")[0]).toContain(
    " key = [secret SHOP_KEY]\n-mode = old\n+mode = new\n token = [secret SHOP_TOKEN]\n",
  );
  await expectNoSecretsKept(run);
});

test("what the critic's commands print is redacted, from files that did not change too", async (context) => {
  need("bwrap", context);
  const run = await changeSettings([
    { name: "shows", type: "command", expected: "cat settings.ini other.bin" },
  ]);
  const [{ actual }] = run.steps[0].history[0].verdict.criteria_results;
  expect(actual).toMatch(/\[secret SHOP_TOKEN\].*\[secret webhooks.desk.secret\]/s);
  await expectNoSecretsKept(run);
});

test("a saved replay has no secret in its files, though the shell lacks the variable, and still plays", async () => {
  const { run_id } = await changeSettings();
  expect(await filesIn(await stack.client.record(run_id))).toContain(TOKEN);
  const { file, recording, stderr } = await save(run_id);
  const files = await filesIn(recording);
  expect(files).toContain("mode = new\ntoken = [secret SHOP_TOKEN]\n");
  expect(files).not.toMatch(ANY_SECRET);
  expect(stderr).toContain("SHOP_TOKEN is not set");
  expect((await stack.cli(["replay", file])).stdout).toContain("went as recorded");
});

test("a saved replay of parallel steps, one of which writes a secret, still plays", async () => {
  const written = (id) =>
    callStep(
      id,
      "workspace__write",
      { path: `${id}.txt`, content: id === "b" ? WRITTEN : id },
      { depends_on: id === "c" ? ["a", "b"] : [] },
    );
  const workspace = folderWith({ "plain.txt": "plain" });
  const run = await stack.client.wait(
    await stack.client.submit(goalOf(...["a", "b", "c"].map(written)), { workspace }),
  );
  expect(run.status).toBe("succeeded");
  const { file, recording } = await save(run.run_id);
  expect(JSON.stringify(recording) + (await filesIn(recording))).not.toMatch(ANY_SECRET);
  expect((await stack.cli(["replay", file])).stdout).toContain("went as recorded");
});

test("a secret that a goal brought in is in no saved replay, export or live replay", async () => {
  const env = { SHOP_TOKEN: TOKEN };
  stack.script({
    executor: (request) => afterCalling(request, ["ledger__look", { key: TOKEN }]),
    critic: (request) => verdictOf(request, "accept", `It used ${TOKEN}`),
  });
  const step = modelStep("a", { done_when: "It has looked", inputs: ["/input"] });
  const { run_id } = await stack.run({ ...goalOf(step), input: { token: TOKEN, hook: HOOK } });
  const { file, recording, stderr } = await save(run_id, env);
  expect(JSON.stringify(recording)).not.toMatch(ANY_SECRET);
  expect(stderr).not.toContain("is not set");
  expect((await stack.cli(["replay", file])).stdout).toContain("went as recorded");

  const out = folderWith();
  await stack.cli(["export", "--out", out, "--role", "executor", "--role", "critic"], { env });
  const exported = readFileSync(join(out, "accepted.jsonl"), "utf8");
  expect(exported).toContain("[secret SHOP_TOKEN]");
  expect(exported).not.toMatch(ANY_SECRET);

  stack.script();
  await stack.cli(["replay", run_id, "--live", "critic"], { env });
  expect(stack.model.requests).toHaveLength(1);
  expect(JSON.stringify(stack.model.requests)).not.toMatch(ANY_SECRET);
});

test("goals with no scope learn and recall only where the blueprint shares its memory", async () => {
  async function runMended(blueprint, more) {
    stack.script({
      planner: () => planOf(draftStep("sort")),
      critic: (request) => (sectionOf(request, "earlier_feedback") ? undefined : verdictOf(request, "retry")),
      teacher: () => ({ answer: { lessons: ["Count a window from the day of purchase."] } }),
    });
    await stack.run({ goal: "Refund the late orders", blueprint, ...more });
    await expect.poll(async () => (await stack.client.status()).roles.orchestrator.in_hand).toBe(0);
    await expect.poll(async () => (await stack.client.status()).unlearned_runs).toBe(0);
    const [planning] = stack.requestsTo("planner");
    return {
      told: ["lessons", "playbooks"].filter((section) => sectionOf(planning, section)),
      lessonCalls: stack.requestsTo("teacher").length,
    };
  }
  expect(await runMended("private")).toEqual({ told: [], lessonCalls: 0 });
  expect(await stack.client.memory()).toEqual([]);
  expect(await runMended("shared")).toEqual({ told: [], lessonCalls: 1 });
  expect((await runMended("shared")).told).toEqual(["lessons", "playbooks"]);
  expect((await runMended("shared", { scope: "ada" })).told).toEqual([]);

  // What is already stored for goals with no scope is kept, and is no longer given to them.
  const stored = await stack.client.memory();
  const unshared = join(folderWith({ "tercet.yaml": { blueprints: { shared: { memory } } } }), "tercet.yaml");
  await stack.latest("orchestrator").stop();
  await stack.serve("orchestrator", { TERCET_CONFIG: unshared });
  expect(await runMended("shared")).toEqual({ told: [], lessonCalls: 0 });
  expect(await stack.client.memory()).toEqual(stored);
});
