import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@tercet/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { apiAt, startGateway } from "./support/gateway.ts";
import { callStep, goalOf, modelStep } from "./support/script.ts";
import { lookGoal, untilIdle } from "./support/sharing.ts";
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
    [{ blueprint: "acme", scope: "acme/../globex/a" }, 'no part that is "." or ".."'],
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
  const large = await runAsAdmin({
    ...lookGoal("large", { pad: 100_000 }),
    blueprint: "globex",
    scope: "globex/a",
  });
  const [, hash] = /"\$tercet_output":"[^"]*(\w{64})"/.exec(
    JSON.stringify(await stack.admin.events(large.run_id)),
  );
  expect((await boss.get(`/runs/${large.run_id}/outputs/${hash}`)).status).toBe(200);
  const values = { request_id: "q1", attempt_id: "a:r1:a1", command_id: "c", hash };
  const bodies = {
    answer: { choice: "approve" },
    tell: { text: "Stop" },
    signal: { name: "go" },
    label: { attempt_id: "a:r1:a1", label: "right" },
  };
  const queries = { result: "?call_id=c", hunks: "?path=a" };
  const routes = Object.entries(paths).filter(([path]) => path.includes("{run_id}"));
  expect(routes.length).toBeGreaterThan(8);
  for (const [path, methods] of routes) {
    for (const method of Object.keys(methods)) {
      const ask = async (run_id) => {
        const { status, body } = await desk[method](
          path.slice(4).replace(/\{(\w+)\}/g, (_, name) => values[name] ?? run_id) +
            (queries[path.split("/").at(-1)] ?? ""),
          method === "post" ? bodies[path.split("/").at(-1)] : undefined,
        );
        expect(status, `${method} ${path}`).not.toBe(400);
        return [status, JSON.stringify(body).replace(run_id, "ID")];
      };
      expect(await ask((path.includes("{hash}") ? large : theirs).run_id), `${method} ${path}`).toEqual(
        await ask("absent"),
      );
    }
  }
  expect((await stack.admin.show(theirs.run_id)).status).toBe("waiting");
  expect((await desk.get(`/runs?q=${theirs.run_id}`)).body.runs).toEqual([]);
  expect((await desk.get("/blueprints")).body.blueprints.map(({ name }) => name)).toEqual(["acme"]);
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

test("a refused goal is its team's, unless its sender may not use that scope", async () => {
  const app = await plainSubmitter(stack.envOf("app"), "app");
  const rival = await plainSubmitter(stack.envOf("rival"), "rival");
  const goal = { goal: "Refund", blueprint: "acme", scope: "acme/refused", priority: "urgent" };
  for (const sender of [app, rival]) await sender.resultWith({ goal_sequence: await sender.submit(goal) });
  await app.nats.request("tercet.goals", JSON.stringify({ ...goal, run_id: "anybody" }));
  await stack.admin.wait("anybody");

  expect((await given.desk.get("/runs?scope=acme/refused")).body.runs).toHaveLength(2);
  expect((await given.desk.delete("/runs?scope=acme/refused")).body.removed.logs).toBe(2);
  expect(await stack.admin.summaries({ scope: "acme/refused" })).toMatchObject([{ run_id: "anybody" }]);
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
  expect(show.stdout.match(/^(Submitted by|Scope) .*/gm)).toEqual([
    "Submitted by rival",
    "Scope initech/ü 1",
  ]);
  expect(await stack.client.summaries({ scope: "init" })).toEqual([]);
});

test("export takes only the scope's attempts", async () => {
  for (const scope of ["hooli/a", "hooli/b"])
    await runAsAdmin({ ...goalOf(modelStep("a", { description: `For ${scope}` })), scope });
  const out = folderWith();
  await stack.cli(["export", "--scope", "hooli/a", "--out", out]);
  const exported = readdirSync(out)
    .map((name) => readFileSync(join(out, name), "utf8"))
    .join();
  expect(["For hooli/a", "For hooli/b"].filter((goal) => exported.includes(goal))).toEqual(["For hooli/a"]);
});

test("while no orchestrator is up, two names share one run of one goal, and a gateway with no config lets no token in", async () => {
  await stack.latest("orchestrator").stop();
  const goal = { ...lookGoal("twice"), run_id: "twice", blueprint: "acme", scope: "acme/twice" };
  for (const client of [stack.client, stack.admin]) await client.submit(goal);
  const TERCET_CONFIG = join(stack.folder, "elsewhere.yaml");
  renameSync(join(stack.folder, "tercet.yaml"), TERCET_CONFIG);
  const { url } = await startGateway(stack, {
    TERCET_TOKENS: join(folderWith({ "tokens.yaml": TOKENS }), "tokens.yaml"),
  });
  const askForTheirs = async () =>
    (await apiAt(url, TOKENS.desk.token).get(`/runs/${given.theirs.run_id}`)).status;
  expect(await askForTheirs()).toBe(503);

  await stack.serve("orchestrator", { TERCET_CONFIG });
  await expect.poll(askForTheirs).toBe(404);
  await untilIdle(stack);
  expect(await stack.admin.summaries({ scope: "acme/twice" })).toMatchObject([{ status: "succeeded" }]);
});
