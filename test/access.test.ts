import { join } from "node:path";
import { connect } from "@tercet/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { apiAt, startGateway } from "./support/gateway.ts";
import { callStep, goalOf } from "./support/script.ts";
import { lookGoal } from "./support/sharing.ts";
import { useStack } from "./support/stack.ts";
import { plainSubmitter } from "./support/submitter.ts";

const rule = { blueprints: ["acme"], scopes: ["acme/*"] };
const stack = useStack({
  config: {
    blueprints: { acme: {}, globex: {} },
    access: { app: rule, tester: rule, desk: rule },
    schedules: { nightly: { cron: "0 0 1 1 *", goal: "Close the books", blueprint: "globex" } },
  },
});
const TOKENS = {
  desk: { role: "admin", token: "d".repeat(32) },
  boss: { role: "answer", token: "b".repeat(32) },
};
const gated = (key, more) => ({ ...goalOf(callStep("a", "ledger__erase", { key })), ...more });
const runAsAdmin = async (goal) => stack.admin.wait(await stack.admin.submit(goal));

const given = {};

beforeAll(async () => {
  // The gateway is given no rules of its own, and learns them from the orchestrator.
  const folder = folderWith({ "tokens.yaml": TOKENS, "empty.yaml": {} });
  const { url } = await startGateway(stack, {
    TERCET_TOKENS: join(folder, "tokens.yaml"),
    TERCET_CONFIG: join(folder, "empty.yaml"),
  });
  given.desk = apiAt(url, TOKENS.desk.token);
  given.boss = apiAt(url, TOKENS.boss.token);
  given.ours = await runAsAdmin(gated("ours", { blueprint: "acme", scope: "acme/customer-17" }));
  given.theirs = await runAsAdmin(gated("theirs", { blueprint: "globex", scope: "globex/customer-1" }));
});

test("a submitter's key is held to its blueprints and scopes, and cannot get past them by giving no name", async () => {
  const app = await plainSubmitter(stack.envOf("app"), "app");
  const outcomeOf = async (more) =>
    app.resultWith({ goal_sequence: await app.submit({ ...lookGoal("app"), ...more }) });
  for (const [more, reason] of [
    [{ blueprint: "globex", scope: "acme/a" }, 'blueprint "globex" is not one that app may use'],
    [{ blueprint: "acme", scope: "globex/a" }, 'scope "globex/a" is not one that app may use'],
    [{ blueprint: "acme", scope: "acme" }, "give one that matches: acme/*"],
    [{ blueprint: "acme" }, "scope is required for app"],
  ])
    expect(await outcomeOf(more)).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(reason),
    });

  await app.nats.request(
    "tercet.goals",
    JSON.stringify({ ...lookGoal("app"), run_id: "nameless", blueprint: "globex" }),
  );
  expect((await stack.admin.wait("nameless")).reason).toContain("a goal must say who sends it");
  expect(stack.ledger("app")).toEqual([]);
  expect((await outcomeOf({ blueprint: "acme", scope: "acme/a/b" })).status).toBe("succeeded");
});

test("a restricted client key can give no command to another's run", async () => {
  const { client } = stack;
  const { run_id } = given.theirs;
  for (const send of [
    () => client.answer(run_id, "approve"),
    () => client.cancel(run_id),
    () => client.tell(run_id, "Stop"),
    () => client.signal(run_id, "go"),
    () => client.retry(run_id),
    () => client.step(run_id, { action: "execute", step_id: "a" }),
    () => client.label(run_id, { attempt_id: "a:r1:a1", label: "wrong" }),
  ])
    await expect(send()).rejects.toThrow("outside the blueprints and scopes that tester may use");
  await expect(client.fire("nightly")).rejects.toThrow('blueprint "globex" is not one that tester may use');
  for (const target of [{ run_id }, { scope: "globex" }])
    expect((await client.erase(target)).removed.logs).toBe(0);
  expect([(await client.show(run_id)).status, stack.ledger("theirs")]).toEqual(["waiting", []]);
});

test("a restricted token cannot tell another's run from none, on any route", async () => {
  const { desk, boss, theirs } = given;
  const { paths } = (await boss.get("/openapi.json")).body;
  const values = { request_id: "q1", attempt_id: "a:r1:a1", hash: "0".repeat(64) };
  const routes = Object.entries(paths).filter(([path]) => path.includes("{run_id}"));
  expect(routes.length).toBeGreaterThan(8);
  for (const [path, methods] of routes) {
    for (const method of Object.keys(methods)) {
      const ask = async (run_id) => {
        const { status, body } = await desk[method](
          path.slice(4).replace(/\{(\w+)\}/g, (_, name) => values[name] ?? run_id),
        );
        return [status, JSON.stringify(body).replace(run_id, "ID")];
      };
      expect(await ask(theirs.run_id), `${method} ${path}`).toEqual(await ask("absent"));
    }
  }
  expect((await stack.admin.show(theirs.run_id)).status).toBe("waiting");
});

test("a restricted token lists, counts and answers only its own", async () => {
  const { desk, boss, ours, theirs } = given;
  const scopesIn = async (api, path) =>
    [...new Set((await api.get(path)).body.runs.map(({ scope }) => scope))].sort();
  expect((await scopesIn(desk, "/runs")).filter((scope) => !scope.startsWith("acme/"))).toEqual([]);
  expect(await scopesIn(desk, "/runs?scope=globex")).toEqual([]);
  expect(await scopesIn(boss, "/runs?scope=globex&status=waiting")).toEqual(["globex/customer-1"]);
  expect((await desk.get("/requests")).body).toMatchObject({ total: 1, requests: [{ run_id: ours.run_id }] });
  expect((await boss.get("/requests?scope=globex")).body).toMatchObject({
    total: 1,
    requests: [{ run_id: theirs.run_id }],
  });
  const counted = async (api, path) => (await api.get(path)).body.stats.map(({ blueprint }) => blueprint);
  expect([
    await counted(boss, "/stats"),
    await counted(desk, "/stats"),
    await counted(boss, "/stats?scope=globex"),
  ]).toEqual([["acme", "globex"], ["acme"], ["globex"]]);
  for (const path of ["/workers", "/dead-letters"]) expect((await desk.get(path)).status).toBe(403);
  expect((await desk.get("/me")).body).toEqual({ name: "desk", role: "admin", rules: [rule] });

  expect(await desk.post("/runs", { goal: "Refund", blueprint: "globex", scope: "acme/a" })).toMatchObject({
    status: 403,
    body: { problems: [expect.stringContaining("use one of: acme")] },
  });
  const started = await desk.post("/runs", { ...lookGoal("desk"), blueprint: "acme", scope: "acme/a" });
  expect(started).toMatchObject({ status: 201, body: { submitter: "desk", scope: "acme/a" } });
  expect((await desk.post(`/runs/${ours.run_id}/requests/q1/answer`, { choice: "approve" })).status).toBe(
    200,
  );
});

test("only the role admin may erase, and a restricted one only its own", async () => {
  const { desk, boss } = given;
  const { run_id } = await runAsAdmin({ ...lookGoal("gone"), blueprint: "acme", scope: "acme/gone" });
  const other = await runAsAdmin({ ...lookGoal("kept"), blueprint: "globex", scope: "acme/gone" });
  expect((await boss.delete(`/runs/${run_id}`)).status).toBe(403);
  expect((await desk.delete("/runs")).status).toBe(400);
  expect(await desk.delete("/runs?scope=acme/gone")).toMatchObject({
    status: 200,
    body: { removed: { logs: 1 } },
  });
  expect((await stack.admin.summaries({ scope: "acme/gone" })).map((run) => run.run_id)).toEqual([
    other.run_id,
  ]);
});

test("the commands filter by scope, show names the submitter, and a tool is told the run and its scope", async () => {
  const client = await connect({ env: stack.envOf("rival") });
  onTestFinished(() => client.close());
  const { s1 } = await client.run({
    ...lookGoal("meta", { echo_meta: true }),
    run_id: "meta",
    scope: "initech/ü 1",
  });
  expect(JSON.parse(s1)).toMatchObject({ "tercet/run_id": "meta", "tercet/scope": "initech/ü 1" });

  const [list, stats, show] = await Promise.all([
    stack.cli(["list", "--scope", "initech", "--json"]),
    stack.cli(["stats", "--scope", "init*", "--json"]),
    stack.cli(["show", "meta"]),
  ]);
  expect(JSON.parse(list.stdout)).toMatchObject([{ run_id: "meta", submitter: "rival" }]);
  expect(JSON.parse(stats.stdout)).toMatchObject([{ runs: 1 }]);
  expect(show.stdout).toContain("Submitted by rival\nScope initech/ü 1");
  expect(await stack.client.summaries({ scope: "init" })).toEqual([]);
});
