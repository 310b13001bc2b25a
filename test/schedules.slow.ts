import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { sectionOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith, listen } from "./support/files.ts";
import { tercet } from "./support/processes.ts";
import { callStep, modelStep } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

const [EACH_SECOND, NOT_SOON] = ["* * * * * *", "0 0 29 2 *"];
const planOf = (step) => ({ goal: "Do it", plan: { steps: [step] } });
const paying = (key) => planOf(callStep("pay", "ledger__pay", { key, amount: 1 }));

async function stackWith(config, options) {
  const stack = await startStack({ config, ...options });
  onTestFinished(() => stack.stop());
  const firings = async (name) =>
    (await stack.client.schedules()).find((one) => one.name === name)?.firings ?? [];
  return { ...stack, firings };
}

test("three orchestrators make one run of each tick, and one of all that they missed", async () => {
  const stack = await stackWith(
    { schedules: { pulse: { cron: EACH_SECOND, overlap: "allow", ...paying("pulse") } } },
    { services: ["orchestrator", "orchestrator", "orchestrator", "executor", "critic"] },
  );
  const orchestrators = () => stack.processes.filter(({ service }) => service === "orchestrator");
  await expect.poll(() => stack.ledger("pulse").length).toBeGreaterThanOrEqual(4);
  await Promise.all(orchestrators().map((running) => running.stop()));
  const downAt = Date.now();
  await expect.poll(() => Date.now() - downAt).toBeGreaterThan(3_500);
  const upAt = Date.now();
  await Promise.all([stack.serve("orchestrator"), stack.serve("orchestrator")]);
  await expect
    .poll(async () => Date.parse((await stack.firings("pulse"))[0]?.tick_at))
    .toBeGreaterThan(upAt + 2_000);

  const firings = await stack.firings("pulse");
  const ticks = (await stack.client.list()).map(({ schedule }) => Date.parse(schedule.tick_at));
  expect(new Set(ticks).size).toBe(ticks.length);
  expect(new Set(firings.map(({ tick_at }) => tick_at)).size).toBe(firings.length);
  expect(ticks.filter((tick) => tick > downAt && tick < upAt - 1_000)).toEqual([]);
  expect(firings.map(({ outcome }) => outcome)).toContain("missed");
  expect(stack.ledger("pulse").length).toBeLessThanOrEqual((await stack.client.list()).length);
});

test("a run that waits for a person holds back the ticks and a call to fire, until it ends", async () => {
  const stack = await stackWith(
    {
      blueprints: { default: { approvals: { plans: "always" } } },
      schedules: { busy: { cron: EACH_SECOND, timezone: "Asia/Tokyo", ...paying("busy") } },
    },
    { services: ["orchestrator"] },
  );
  await expect.poll(async () => (await stack.firings("busy"))[0]?.outcome).toBe("skipped");
  const [first, ...others] = await stack.client.list();
  expect(others).toEqual([]);
  expect(await stack.cli(["schedules", "fire", "busy"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Run ${first.run_id} had not ended`),
  });
  expect((await stack.cli(["schedules"])).stdout).toMatch(
    new RegExp(`busy .* Asia/Tokyo .* waiting ${first.run_id} .*skipped`),
  );
  expect((await stack.cli(["schedules", "fire", "idle"])).stderr).toContain("There are: busy");
  await stack.client.cancel(first.run_id);
  await expect.poll(async () => (await stack.client.list()).length).toBe(2);
});

test("a retry holds back its schedule too, and gets the defaults of today's input", async () => {
  const gated = { approvals: { plans: "always" } };
  const config = {
    blueprints: { default: gated },
    schedules: { rare: { cron: NOT_SOON, ...paying("rare") } },
  };
  const stack = await stackWith(config, { services: ["orchestrator"] });
  const first = await stack.client.fire("rare");
  await stack.client.cancel(first);
  await stack.stopServices();
  const input = { type: "object", properties: { amount: { default: 5 } } };
  writeFileSync(
    join(stack.folder, "tercet.yaml"),
    JSON.stringify({ ...config, blueprints: { default: { ...gated, input } } }),
  );
  await stack.serve("orchestrator");
  const run_id = await stack.client.retry(first);
  await expect(stack.client.fire("rare")).rejects.toThrow(`Run ${run_id} had not ended`);
  expect((await stack.events({ run_id }))[0]).toMatchObject({
    goal: { input: { amount: 5 } },
    schedule: { name: "rare" },
  });
});

test("each run gets the repository as its ref then stands, and the date in the schedule's zone", async () => {
  const repository = folderWith({ "note.txt": "first" });
  const commit = "git add . && git -c user.name=t -c user.email=t@example.com commit -qm change";
  sh(repository, `git init -qb main && ${commit} && git checkout -qb nightly`);
  const read = callStep("read", "workspace__read", { path: "note.txt" });
  // At any time, one of the two has another date than UTC.
  const timezone = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
  const workspace = { repository, ref: "nightly" };
  const plan = { steps: [read, modelStep("think", { depends_on: [] })] };
  const stack = await stackWith({
    schedules: { nightly: { cron: NOT_SOON, timezone, goal: "Read", plan, workspace } },
  });
  const fire = async () => JSON.parse((await stack.cli(["schedules", "fire", "nightly", "--json"])).stdout);

  expect((await fire()).output.read).toBe("first");
  writeFileSync(join(repository, "note.txt"), "second");
  sh(repository, `${commit} && git checkout -q main`);
  const run = await fire();
  expect([run.output.read, run.schedule.commit]).toEqual([
    "second",
    sh(repository, "git rev-parse nightly").trim(),
  ]);
  const local = new Date(run.schedule.tick_at).toLocaleDateString("sv-SE", { timeZone: timezone });
  expect(sectionOf(stack.requestsTo("executor").at(-1), "date")).toBe(local);
  await expect(stack.client.apply(run.run_id)).rejects.toThrow("Name one with --workspace");
});

test("an orchestrator that is killed while fetching loses no run, and a failed fetch names its cause and no token", async () => {
  let requests = 0;
  const server = createServer((_request, response) => requests++ > 0 && response.writeHead(500).end());
  onTestFinished(() => server.closeAllConnections() ?? void server.close());
  const repository = `http://user:\${TOKEN}@127.0.0.1:${await listen(server)}/\${TOKEN}.git`;
  const stack = await stackWith(
    { schedules: { remote: { cron: NOT_SOON, goal: "Read", workspace: { repository } } } },
    { services: ["orchestrator"], env: { TOKEN: "hunter2", TERCET_LEASE_MS: "1000" } },
  );
  const firing = stack.client.fire("remote");
  await expect.poll(() => requests).toBe(1);
  stack.latest("orchestrator").child.kill("SIGKILL");
  await stack.serve("orchestrator");
  const run = await stack.client.wait(await firing);
  expect(run).toMatchObject({ status: "failed", reason: expect.stringMatching(/could not be fetched.*500/) });
  expect(JSON.stringify([await stack.events(run), stack.logs()])).not.toContain("hunter2");
  expect(await stack.client.list()).toHaveLength(1);
  await expect(stack.client.retry(run.run_id)).rejects.toThrow("tercet schedules fire remote");
});

test("a stack that lasts for one command fires what it is told to, and keeps no schedule", async () => {
  const step = callStep("list", "workspace__list", {});
  const schedules = { pulse: { cron: EACH_SECOND, overlap: "allow", ...planOf(step), workspace: {} } };
  const cwd = folderWith({ "tercet.yaml": { schedules } });
  expect(await tercet(["schedules"], { cwd })).toMatchObject({
    stdout: expect.stringMatching(/pulse .* never/),
    stderr: expect.stringContaining("tercet up"),
  });
  expect((await tercet(["schedules", "fire", "pulse"], { cwd })).code).toBe(0);
  const [{ firings }] = JSON.parse((await tercet(["schedules", "--json"], { cwd })).stdout);
  expect(firings).toMatchObject([{ principal: expect.any(String), status: "succeeded" }]);
});
