import { cpSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { headers } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { folderWith, freePort, inRepository, listen } from "./support/files.ts";
import { makeKeys } from "./support/keys.ts";
import { restartableNats } from "./support/nats.ts";
import { launch } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { afterCalling, callStep, descriptionIn, draftStep, goalOf, planOf } from "./support/script.ts";
import { SERVICES, startStack } from "./support/stack.ts";

async function started(options) {
  const stack = await startStack(options);
  onTestFinished(() => stack.stop());
  return stack;
}

test("every service is replaced in turn under load, and no run fails, waits or writes twice", async () => {
  const stack = await started({ toolDelayMs: 300 });
  let planned = 0;
  stack.script({
    planner: () => planOf(draftStep(`order${planned++}`)),
    executor: (request) => afterCalling(request, ["ledger__pay", { key: descriptionIn(request) }]),
  });
  const runs = [];
  let replacing = true;
  const customers = Array.from({ length: 4 }, async () => {
    while (replacing) runs.push(await stack.run("Pay"));
  });
  const moreRunsEnd = async (count = runs.length) =>
    expect.poll(() => runs.length).toBeGreaterThan(count + 3);

  for (const service of SERVICES) {
    await moreRunsEnd();
    const old = stack.latest(service);
    await stack.serve(service);
    expect((await old.stop()).code).toBe(0);
  }
  await moreRunsEnd();
  replacing = false;
  await Promise.all(customers);
  expect(runs.filter(({ status, steps }) => status !== "succeeded" || steps[0].attempts > 1)).toEqual([]);
  expect(
    stack
      .ledger()
      .map(({ key }) => key)
      .sort(),
  ).toEqual(runs.map(({ steps }) => steps[0].description).sort());
});

test("a waiting run carries on from a backup, on another server", async () => {
  const keys = makeKeys();
  const original = await (await restartableNats({ keys })).start();
  const before = await startStack({ nats: original });
  const large = callStep("paid", "ledger__pay", { key: "paid", pad: 700_000 });
  const run = await before.run(goalOf(large, callStep("gated", "ledger__erase", { key: "gated" })));
  await before.stop();
  await original.stop();
  const storeDir = folderWith();
  cpSync(original.storeDir, storeDir, { recursive: true });

  const restored = await (await restartableNats({ keys, storeDir })).start();
  onTestFinished(() => restored.stop());
  const after = await started({ nats: restored });
  expect(await after.client.inbox()).toMatchObject([{ run_id: run.run_id }]);
  const ended = await after.answer(run, "approve");
  expect([ended.status, ended.steps[0].output.length]).toEqual(["succeeded", 700_013]);
  expect(after.ledger().map(({ key }) => key)).toEqual(["gated"]);
});

test("a message in a newer format waits in its queue, and holds up no other", async () => {
  const stack = await started();
  const newer = headers();
  newer.set("Tercet-Format", "99");
  for (const subject of ["tasks.critique", "reports.critic", "presence.critic.next", "due.next"]) {
    await stack.plain.jetstream().publish(`tercet.${subject}`, "{}", { headers: newer });
  }
  const tries = (name) =>
    stack.logs().filter(({ service, msg }) => service === name && /Will try.*format 99/.test(msg)).length;
  await expect.poll(() => Math.min(tries("critic"), tries("orchestrator"))).toBeGreaterThan(5);
  expect((await stack.run("Go")).status).toBe("succeeded");
  const held = ({ queued, in_hand }) => queued + in_hand;
  await expect
    .poll(async () => Object.values((await stack.client.status()).roles).map(held))
    .toEqual([1, 0, 0, 1]);
  expect(await stack.client.deadLetters()).toEqual([]);
});

test("migrate updates what differs, and keeps the data and an operator's limits", async () => {
  const stack = await started({ services: [] });
  const { streams, consumers } = await stack.plain.jetstreamManager();
  await stack.client.submit("Keep me");
  await streams.update("tercet_goals", {
    ...(await streams.info("tercet_goals")).config,
    allow_direct: true,
    max_bytes: 1e9,
  });
  const migrate = (more) => stack.cli(["migrate"], { env: { ...stack.envOf("admin"), ...more } });
  expect((await migrate({ TERCET_LEASE_MS: "5000" })).stdout).toMatch(
    /^updated stream tercet_goals: allow_direct\n.*tasks_plan: ack_wait/s,
  );
  expect((await migrate()).stdout).toBe("");
  expect(await streams.info("tercet_goals")).toMatchObject({
    config: { allow_direct: false, max_bytes: 1e9 },
    state: { messages: 1 },
  });
  expect((await consumers.info("tercet_tasks_plan", "tasks_plan")).config.ack_wait).toBe(5e9);
});

test("a real Prometheus scrapes the metrics that the alerts use, and sees a role go missing", async (context) => {
  const program = need("prometheus", context);
  const stack = await started({ services: [] });
  const targets = [];
  for (const service of SERVICES) targets.push({ service, port: await freePort() });
  await Promise.all(
    targets.map(({ service, port }) => stack.serve(service, { TERCET_HEALTH_PORT: String(port) })),
  );
  const alerts = inRepository("deploy/prometheus/alerts.yaml");
  const static_configs = [{ targets: targets.map(({ port }) => `127.0.0.1:${port}`) }];
  const cwd = folderWith({
    "prometheus.yml": {
      global: { scrape_interval: "1s", evaluation_interval: "1s" },
      rule_files: [alerts],
      scrape_configs: [{ job_name: "tercet", static_configs }],
    },
  });
  const address = `127.0.0.1:${await freePort()}`;
  const prometheus = launch(program, [`--web.listen-address=${address}`], { cwd });
  onTestFinished(() => prometheus.stop("SIGKILL"));

  const { usage_by_role } = await stack.run("Go");
  await stack.run(goalOf(callStep("a", "ledger__erase", { key: "k" })));
  await stack.latest("executor").stop();
  await stack.client.submit(goalOf(callStep("a", "ledger__look", { key: "k" })));
  await stack.plain.jetstream().publish("tercet.goals", "{");

  const get = async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
  const value = (query) =>
    get(`query?query=${encodeURIComponent(query)}`).then(({ result }) => Number(result[0]?.value[1]), String);
  const expected = {
    'tercet_backlog{role="executor"}': 1,
    'tercet_runs_total{status="succeeded"}': 1,
    'tercet_runs_total{status="failed"}': 1,
    "sum(tercet_verdicts_total)": 1,
    tercet_open_requests: 1,
    tercet_dead_letters: 1,
    'sum(tercet_task_duration_count{role="critic"})': 1,
    'tercet_queue_wait_count{role="planner"}': 1,
    'sum(tercet_tokens_total{role="planner",type="output"})': usage_by_role.planner.output_tokens,
    'tercet_cost_usd_total{role="planner"}': usage_by_role.planner.cost_usd,
  };
  await expect.poll(() => Promise.all(Object.keys(expected).map(value))).toEqual(Object.values(expected));
  expect((await stack.cli(["status"])).stdout).toMatch(
    /executor +0 +0 +0 +1\n.*1 open request, 1 dead letter/s,
  );

  const raised = async () =>
    (await get("alerts")).alerts.map(({ labels }) => `${labels.alertname} ${labels.role ?? ""}`.trim());
  await expect
    .poll(raised)
    .toEqual(
      expect.arrayContaining([
        "TercetNoWorkers executor",
        "TercetBacklogStuck executor",
        "TercetDeadLetters",
        "TercetInboxNeverEmpty",
      ]),
    );
  await expect.poll(raised).not.toContain("TercetNoOrchestrator");
  const [{ rules }] = (await get("rules")).groups;
  expect(rules.map(({ health }) => health)).toEqual(
    parse(readFileSync(alerts, "utf8")).groups[0].rules.map(() => "ok"),
  );
  expect(await get("label/__name__/values")).toEqual(
    expect.arrayContaining(readFileSync(alerts, "utf8").match(/tercet_\w+/g)),
  );
  expect(await get("labels")).toEqual([
    "__name__",
    "alertname",
    "alertstate",
    "instance",
    "job",
    "judged_by",
    "le",
    "outcome",
    "role",
    "severity",
    "status",
    "type",
    "verdict",
  ]);
});

test("metrics are also exported over OTLP when an endpoint is given for them, without traces", async () => {
  const posts = [];
  const receiver = createServer(async (request, response) => {
    posts.push(`${request.url} ${await buffer(request)}`);
    response.end();
  });
  onTestFinished(() => void receiver.close());
  const base = `http://127.0.0.1:${await listen(receiver)}`;
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: base,
    OTEL_TRACES_EXPORTER: "none",
    OTEL_METRICS_EXPORTER: "otlp",
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
  };
  const stack = await started({ env });
  const { usage } = await stack.run("Go");
  await stack.stopServices();

  const metrics = posts.flatMap((post) =>
    JSON.parse(post.replace("/v1/metrics ", "")).resourceMetrics[0].scopeMetrics.flatMap(
      (scope) => scope.metrics,
    ),
  );
  const tokens = metrics.filter(({ name }) => name === "tercet.tokens").flatMap(({ sum }) => sum.dataPoints);
  expect(tokens.reduce((total, { asInt }) => total + Number(asInt), 0)).toBe(
    usage.input_tokens + usage.output_tokens,
  );
});

test("an orchestrator that cannot reach the bus gives no figures for it", async () => {
  const nats = await (await restartableNats({ keys: makeKeys() })).start();
  const [stack, port] = [await started({ nats, services: [] }), await freePort()];
  await stack.serve("orchestrator", { TERCET_HEALTH_PORT: String(port) });
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(await scrape()).toContain("tercet_dead_letters 0");
  await nats.stop();
  await expect.poll(scrape).toMatch(/tercet_dead_letters nan/i);
});
