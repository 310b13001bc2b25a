import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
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
const HOOK = "signingValue9917OfTheHook000";
const PASSWORD = 'pa55@"wörd"/of the-db';
const ANY_SECRET = /kettle-7f3a|written-into|signingValue|pa55/;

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
        env: {
          LEDGER: join(folderWith(), "ledger"),
          SHOP_TOKEN: variable("SHOP_TOKEN"),
          SHOP_KEY: WRITTEN,
          DB: variable("DB:-none"),
        },
      },
    },
    webhooks: {
      desk: { url: `http://127.0.0.1:${desk.address().port}/`, secret: HOOK, events: ["request_raised"] },
    },
    workspace: { shell: true },
    blueprints: { private: { memory }, shared: { memory: { ...memory, shared: true } } },
  },
});
const DB = `postgres://shop:${encodeURIComponent(PASSWORD)}@db.example/shop`;
const EXECUTORS = { SHOP_TOKEN: TOKEN, DB };
beforeAll(() => stack.serve("executor", EXECUTORS));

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
    "db.txt": DB,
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
    return String(await repository.git.run(["cat-file", "--batch", "--batch-all-objects"]));
  });
}

async function save(source, env) {
  const file = join(folderWith(), "run.json");
  const { code, stderr } = await stack.cli(["replay", source, "--save", file], { env });
  expect(code, stderr).toBe(0);
  return { file, stderr, recording: JSON.parse(readFileSync(file, "utf8")) };
}

async function expectRefusal(source, reason, options) {
  const file = join(folderWith(), "run.json");
  const { code, stderr } = await stack.cli(["replay", source, "--save", file], options);
  expect([code, stderr, existsSync(file)]).toEqual([2, expect.stringMatching(reason), false]);
}

const runOn = async (files, goal) =>
  stack.client.wait(await stack.client.submit(goal, { workspace: folderWith(files) }));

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

test.for([
  ["a step has run", [1], "[secret SHOP_TOKEN]"],
  ["no step has run", [], "withheld"],
])("what a run's own checks print has no secret, when %s", async ([_name, input, shown], context) => {
  need("bwrap", context);
  const scratch = (request) =>
    afterCalling(
      request,
      ["workspace__shell", { command: "cat a.txt a.txt > b.txt" }],
      ["workspace__shell", { command: "rm b.txt" }],
    );
  stack.script({ executor: scratch });
  const checks = [
    { name: "shows", type: "command", expected: "cat a.txt" },
    { name: "fine", type: "custom", expected: "It is fine" },
  ];
  const run = await runOn(
    { "a.txt": TOKEN },
    { ...goalOf(modelStep("a", { for_each: "/input" })), input, checks },
  );
  expect([run.status, sectionOf(stack.requestsTo("final_review")[0], "checks")[0].actual]).toEqual([
    "succeeded",
    expect.stringContaining(shown),
  ]);
  await expectNoSecretsKept(run);
});

test("a saved replay has no secret in its files, though the shell lacks the variable, and still plays", async () => {
  const { run_id } = await changeSettings();
  expect(await filesIn(await stack.client.record(run_id))).toContain(TOKEN);
  const { file, recording, stderr } = await save(run_id);
  const files = await filesIn(recording);
  expect(files).toContain("mode = new\ntoken = [secret SHOP_TOKEN]\n");
  expect(files).not.toMatch(ANY_SECRET);
  expect(stderr).not.toContain("does not replay");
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
  const { file, recording } = await save(run.run_id, EXECUTORS);
  expect(JSON.stringify(recording) + (await filesIn(recording))).not.toMatch(ANY_SECRET);
  expect((await stack.cli(["replay", file])).stdout).toContain("went as recorded");
});

test("a secret that a goal brought in is in no saved replay, export or live replay", async () => {
  const env = EXECUTORS;
  stack.script({
    executor: (request) => afterCalling(request, ["ledger__look", { key: TOKEN }]),
    critic: (request) => verdictOf(request, "accept", `It used ${TOKEN}`),
  });
  const step = modelStep("a", { done_when: "It has looked", inputs: ["/input"] });
  const { run_id } = await stack.run({ ...goalOf(step), input: { token: TOKEN, hook: HOOK } });
  for (const args of [
    ["replay", run_id, "--live", "critic"],
    ["export", "--out", folderWith()],
  ])
    expect(await stack.cli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("SHOP_TOKEN") });
  await expectRefusal(run_id, /SHOP_TOKEN/);
  // Only the executor's journal says that these two hold secrets.
  await expectRefusal(run_id, /\bDB\b/, { env: { SHOP_TOKEN: TOKEN } });
  await expectRefusal(run_id, /SHOP_TOKEN/, { env: { DB, SHOP_TOKEN: "" } });

  const { file, recording } = await save(run_id, env);
  expect(JSON.stringify(recording)).not.toMatch(ANY_SECRET);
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

test("a run whose executor gave no result is saved without the secrets in its files, UTF-16 ones too", async () => {
  stack.script({ executor: () => ({ status: 400 }) });
  const files = { "settings.ini": Buffer.from(`\ufefftoken = ${TOKEN}\n`, "utf16le"), "db.txt": DB };
  const { run_id } = await runOn(files, goalOf(modelStep("a")));
  const saved = (await filesIn((await save(run_id)).recording)).replaceAll("\0", "");
  expect(saved).not.toMatch(ANY_SECRET);
  expect(saved).toContain("token = [secret SHOP_TOKEN]\n");
});

test("a run that no executor saw is saved only by a shell that has the config and its variables", async () => {
  stack.script({ planner: () => ({ status: 400 }) });
  const { run_id } = await runOn({ "settings.ini": SETTINGS }, { goal: "Change the mode" });
  await expectRefusal(run_id, /SHOP_TOKEN/);
  await expectRefusal(run_id, /--config/, { cwd: folderWith(), env: EXECUTORS });
  expect(await filesIn((await save(run_id, EXECUTORS)).recording)).not.toMatch(ANY_SECRET);
});

test.for([
  ["URL-encoded", `mysql://u:${encodeURIComponent(PASSWORD)}@h/d`],
  ["inside a longer secret", DB],
  ["escaped for JSON", JSON.stringify({ password: PASSWORD })],
  ["in base64", Buffer.from(PASSWORD).toString("base64")],
])(
  "the critic hides a secret that a file holds only %s, when a command prints it",
  async ([, held], context) => {
    need("bwrap", context);
    // The script stands for any program that decodes the file. Its octal is no form that is searched for.
    const bytes = [...Buffer.from(PASSWORD)].map((byte) => `\\${byte.toString(8)}`).join("");
    const criteria = [{ name: "shows", type: "command", expected: "sh decode.sh" }];
    const run = await runOn(
      { held, "decode.sh": `printf '${bytes}'` },
      goalOf(modelStep("a", { done_when: "It is shown", criteria })),
    );
    expect(run.steps[0].history[0].verdict.criteria_results[0].actual).toContain("[secret password]");
    await expectNoSecretsKept(run);
  },
);

test("--save says when hiding a secret changes how the run replays", async () => {
  stack.script({ executor: () => done(`It is ${TOKEN}`) });
  const criteria = [{ name: "names it", type: "matches_regex", expected: "kettle-[0-9a-f]+" }];
  const run = await stack.run(goalOf(modelStep("a", { criteria })));
  expect(run.status).toBe("succeeded");
  const { stderr } = await save(run.run_id, EXECUTORS);
  expect(stderr).toMatch(/does not replay as the run did.*recorded: accept\s+replayed: retry/s);
  expect(stderr).not.toMatch(ANY_SECRET);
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
