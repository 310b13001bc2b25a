import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig, loadOrchestratorConfig, loadToolConfig } from "@tercet/config";
import { startScriptedModel } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { folderWith, inRepository } from "./support/files.ts";
import { connectMcp } from "./support/mcp.ts";
import { descendantsOf, launch, stillRunning, tercet } from "./support/processes.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";
import { misfitsOf } from "./support/schemas.ts";
import { scriptOf } from "./support/script.ts";

const example = (path) => inRepository(`examples/blueprints/${path}`);
const TERCET_CONFIG = example("tercet.yaml");

/** As its README has it: each on a local stack of its own. */
async function runExample(name, ...args) {
  const model = launch(process.execPath, [inRepository("dist/blueprints-model.js")]);
  onTestFinished(() => model.stop());
  await model.printed("is at");
  const env = {
    TERCET_CONFIG,
    ANTHROPIC_BASE_URL: /http\S+/.exec(model.stdout)[0],
    ANTHROPIC_API_KEY: "scripted",
  };
  const command = ["run", "--json", "--file", example(`${name}/goal.yaml`), ...args];
  const run = JSON.parse((await tercet(command, { cwd: folderWith(), env })).stdout);
  expect(run.status).toBe("succeeded");
  return run;
}

test("code review finds the fault in one step", async () => {
  const run = await runExample("review", "--workspace", example("review/project"));
  expect(run.output.goal.findings).toMatchObject([{ path: "cart.js", line: 3, severity: "blocker" }]);
  expect(run.steps[0].writes).toEqual([]);
});

test("research routes its steps to two specialists", async () => {
  const run = await runExample("research", "--workspace", example("research/sources"));
  expect(run.steps.map(({ specialist }) => specialist)).toEqual(["researcher", "researcher", "synthesiser"]);
  expect(run.output.answer).toMatch(/vans.*\(depot.md\).*18%.*\(orders.md\)/s);
});

test("content is written again until it meets the rubric", async () => {
  const run = await runExample("content");
  expect(run.steps[0].history.map(({ verdict }) => [verdict.verdict, verdict.score])).toEqual([
    ["retry", 6],
    ["accept", 8.8],
  ]);
  expect(run.output.goal).not.toContain("fastest");
});

test("the data pipeline needs no key, refuses a bad input, and loads nothing while a row is bad", async () => {
  const cwd = folderWith();
  const env = { TERCET_CONFIG, SOURCES: join(cwd, "sources"), TABLES: join(cwd, "tables") };
  const load = (input) =>
    tercet(["run", "--json", "--blueprint", "pipeline", "--input", input, "Load"], { cwd, env });
  expect(await load('{"sorce": "sales"}')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no field "sorce"'),
  });

  cpSync(example("pipeline"), env.SOURCES, { recursive: true });
  writeFileSync(join(env.SOURCES, "sales/west.json"), '[{ "id": "W-1", "amount": -1 }]');
  const stopped = JSON.parse((await load('{"source": "sales"}')).stdout);
  expect([stopped.requests[0].step_id, existsSync(env.TABLES)]).toEqual(["check-3", false]);
  writeFileSync(join(env.SOURCES, "sales/west.json"), '[{ "id": "W-1", "amount": 1 }]');
  const mended = await tercet(["answer", stopped.run_id, "retry", "--json"], { cwd, env });
  expect(JSON.parse(mended.stdout).output).toEqual({
    reconcile: { rows: 4, missing_rows: 0, duplicate_rows: 0 },
  });
  expect(existsSync(join(env.TABLES, "staging"))).toBe(true);
});

test("support refunds deals with the messy case", async () => {
  const shop = await startRefunds();
  const run = await shop.run({ ...refundGoal("messy"), blueprint: "refunds" });
  expect([run.status, run.answers.map(({ call }) => call.tool)]).toEqual([
    "succeeded",
    ["shop__send_refund"],
  ]);
  expect(shop.outbox()).toEqual(["draft B-2003", "flag B-2001", "flag B-2002", "refund B-2003"]);
});

test("init writes a config that is valid as it is and with every setting on, and overwrites nothing", async () => {
  const cwd = folderWith({ ".mcp.json": '{ "mcpServers": { "wiki": { "command": "wiki" } } }' });
  expect((await tercet(["init"], { cwd })).code).toBe(0);
  const path = join(cwd, "tercet.yaml");
  const [first, ...lines] = readFileSync(path, "utf8").split("\n");
  expect(join(cwd, first.split("$schema=")[1])).toBe(inRepository("schemas/config.json"));
  const switchedOn = lines.map((line) => line.replace(/^( *)# /, "$1")).join("\n");
  const env = { TERCET_CONFIG: path, CRM_TOKEN: "t", WEBHOOK_SECRET: "s".repeat(32) };
  const sizes = [lines.join("\n"), switchedOn].map((text) => {
    writeFileSync(path, text);
    expect(misfitsOf("config", parse(text) ?? {})).toEqual([]);
    const { blueprints, hasOwnDefault } = loadOrchestratorConfig(loadConfig(env), env);
    return [blueprints.size, hasOwnDefault, loadToolConfig(loadConfig(env), env).servers];
  });
  expect(sizes).toMatchObject([
    [8, false, {}],
    [8, true, { files: {}, crm: {}, wiki: {} }],
  ]);
  expect(await tercet(["init"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });
  expect(readFileSync(path, "utf8")).toBe(switchedOn);
});

test("doctor names a blueprint's pattern that matches no tool", async () => {
  const cwd = folderWith({
    "tercet.yaml": { blueprints: { default: { approvals: { tools: ["shop__send_refnud"] } } } },
  });
  expect((await tercet(["doctor"], { cwd })).stdout).toContain(
    "names shop__send_refnud, which matches no tool",
  );
});

test("tercet mcp starts a stack of its own, leaves nothing running, and a later connection carries on", async () => {
  const model = await startScriptedModel(scriptOf({}));
  onTestFinished(() => model.close());
  const options = { cwd: folderWith(), env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "test" } };
  const first = await connectMcp(options);
  const plan = () => first.call("plan_task", { task_description: "Go" });
  const [{ pipeline_id }] = await Promise.all([plan(), plan()]);
  const started = [first.pid, ...descendantsOf(first.pid)];
  const { roles } = JSON.parse((await tercet(["status", "--json"], options)).stdout);
  expect(Object.values(roles).map(({ workers }) => workers)).toEqual([1, 1, 1, 1]);
  await first.close();
  await expect.poll(() => stillRunning(started)).toEqual([]);

  const second = await connectMcp(options);
  onTestFinished(second.close);
  await second.call("execute_step", { pipeline_id, step_data: { id: "only" } });
  expect(await second.call("verify_step", { pipeline_id, step_id: "only" })).toMatchObject({
    pipeline_status: "succeeded",
  });
});
