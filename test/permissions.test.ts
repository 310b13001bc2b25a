import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@tercet/base";
import { connectBus, readMessages, sendJson } from "@tercet/bus";
import { connect } from "@tercet/client";
import { NO_USAGE } from "@tercet/run";
import { headers } from "nats";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, freePort } from "./support/files.ts";
import { connectPlainly } from "./support/keys.ts";
import { startNats } from "./support/nats.ts";
import { launch, tercet } from "./support/processes.ts";
import { callStep, goalOf } from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";

// With no planner or critic, their tasks stay in their queues.
const stack = useStack({ services: ["orchestrator", "executor"], env: { TERCET_LEASE_MS: "1500" } });

async function as(name) {
  const connection = await connectPlainly(stack.envOf(name));
  onTestFinished(() => connection.close());
  return connection;
}

function headersOf(fields = {}) {
  const made = headers();
  for (const [name, value] of Object.entries({ "Tercet-Format": "1", ...fields })) made.set(name, value);
  return made;
}

/** What every stream that an executor may not write to holds, once the server has dealt with all that was sent. */
async function snapshot(...connections) {
  for (const connection of connections) await connection.flush();
  const { streams } = await stack.plain.jetstreamManager();
  const guarded = [
    "goals",
    "commands",
    "tasks_plan",
    "tasks_critique",
    "events",
    "stop",
    "due",
    "requests",
    "notices",
  ];
  return Promise.all(
    guarded.map(async (name) => {
      const { messages, last_seq } = (await streams.info(`tercet_${name}`)).state;
      return { name, messages, last_seq };
    }),
  );
}

/** One run that waits for the critic, one for a person and one for the planner. */
async function openWork() {
  const judging = await stack.client.submit(goalOf(callStep("a", "ledger__look", { key: "k" })));
  const planning = await stack.client.submit("Plan it");
  const waiting = await stack.run(goalOf(callStep("a", "ledger__erase", { key: "gated" })));
  await expect.poll(async () => (await stack.client.show(judging)).steps[0].status).toBe("judging");
  await expect
    .poll(async () => (await stack.client.status()).roles)
    .toMatchObject({ orchestrator: { queued: 0, in_hand: 0 }, executor: { in_hand: 0 } });
  return { judging, planning, waiting: waiting.run_id };
}

const orchestratorName = () => stack.logs().findLast(({ service }) => service === "orchestrator").worker;

const targetsIn = ({ judging, waiting }) => [
  "tercet.goals",
  "tercet.reports.critic",
  `tercet.handover.critic.${orchestratorName()}`,
  "tercet.commands.answer.tester",
  "tercet.commands.answer.executor",
  `tercet.events.${judging}`,
  `tercet.journal.${judging}.critic.a:r1:a1`,
  `tercet.stop.${waiting}`,
  "tercet.tasks.critique",
  ...["$JS.API", "tercet.api"].flatMap((api) => [
    `${api}.CONSUMER.MSG.NEXT.tercet_tasks_critique.tasks_critique`,
    `${api}.CONSUMER.MSG.NEXT.tercet_tasks_plan.tasks_plan`,
    `${api}.CONSUMER.DURABLE.CREATE.tercet_tasks_critique.mine`,
    `${api}.STREAM.MSG.GET.tercet_tasks_critique`,
    `${api}.DIRECT.GET.tercet_journal`,
    ...["MSG.DELETE", "PURGE", "DELETE", "UPDATE"].map((action) => `${api}.STREAM.${action}.tercet_events`),
  ]),
];

describe("with an executor's key", () => {
  test("a verdict, an answer, a log entry, a critic's journal and another role's task are all out of reach", async () => {
    const executor = await as("executor");
    for (const subject of [
      ...targetsIn(await openWork()),
      "$JS.ACK.tercet_tasks_critique.tasks_critique.1.1.1.0.0",
      "$JS.ACK._.hash.tercet_tasks_critique.tasks_critique.1.1.1.0.0",
      "$JS.ACK.tercet_tasks_critique.tasks_critique.tercet_tasks_execute.x.1.0.0",
    ]) {
      await expect(executor.request(subject, "{}", { headers: headersOf() }), subject).rejects.toThrow(
        "Permissions Violation",
      );
    }
  });

  test("nor can the server be made to send anything there as a reply", async () => {
    const [executor, work] = [await as("executor"), await openWork()];
    await stack.latest("executor").stop();
    onTestFinished(() => stack.serve("executor"));
    const targets = targetsIn(work);
    for (const _ of targets) await stack.client.submit(goalOf(callStep("a", "ledger__look", { key: "k" })));
    await expect
      .poll(async () => (await stack.client.status()).roles)
      .toMatchObject({ orchestrator: { queued: 0, in_hand: 0 }, executor: { queued: targets.length } });
    const before = await snapshot();

    const requests = [
      ["tercet.journal.x.executor.a", "{}"],
      ["tercet.api.STREAM.MSG.GET.tercet_journal", '{"seq":1}'],
      [
        "tercet.api.CONSUMER.MSG.NEXT.tercet_tasks_execute.tasks_execute_default",
        '{"batch":1,"no_wait":true}',
      ],
      ["$JS.ACK.tercet_tasks_execute.tasks_execute_default.1.999.1.0.0", "+WPI"],
    ];
    for (const reply of targets) {
      for (const [subject, body] of requests)
        executor.publish(subject, body, { reply, headers: headersOf() });
    }
    // The same requests again, answered in turn, show that the earlier ones have been dealt with.
    for (const [subject, body] of requests) await executor.request(subject, body).catch(String);
    expect(await snapshot(executor)).toEqual(before);
    expect((await stack.client.stages(work.judging)).at(-1)).toMatchObject({ role: "critic", journal: [] });
  });

  test("acknowledging a sequence removes no other role's task", async () => {
    const executor = await as("executor");
    await openWork();
    const before = await snapshot();
    for (let sequence = 1; sequence < 20; sequence++) {
      await executor.request(
        `$JS.ACK.tercet_tasks_execute.tasks_execute_default.1.${sequence}.1.0.0`,
        "+ACK",
      );
    }
    expect(await snapshot(executor)).toEqual(before);
  });

  test("a verdict on its own subject counts for nothing, and its dead letter cannot be sent as another's message", async () => {
    const { judging, waiting } = await openWork();
    const bus = await connectBus(stack.envOf("executor"), { name: "test" });
    onTestFinished(() => bus.close());
    const { task } = (await stack.events({ run_id: judging })).at(-1);
    const outcome = {
      type: "review",
      review: { verdict: "accept", reason: "", criteria_results: [], judged_by: "model" },
    };
    const before = await stack.client.show(judging);
    await sendJson(
      bus,
      "reports.executor",
      { task_id: task.task_id, run_id: judging, outcome, usage: NO_USAGE },
      { owner: judging },
    );
    await expect
      .poll(async () => (await stack.client.status()).roles.orchestrator)
      .toMatchObject({ queued: 0, in_hand: 0 });
    expect(await stack.client.show(judging)).toEqual(before);

    const body = JSON.stringify({ command_id: "c", run_id: waiting, request_id: "q1", choice: "approve" });
    const letter = {
      at: new Date().toISOString(),
      subject: "tercet.commands.answer.tester",
      reason: "",
      headers: { "tercet-format": "1" },
      body,
      encoding: "utf8",
    };
    await expect(
      stack.admin.resendDeadLetter(await sendJson(bus, "dead.executor", letter, { owner: "@dead" })),
    ).rejects.toThrow("No run has an open review");
  });

  test("what it announces or buries passes for no other role's, and hides nothing", async () => {
    const jetstream = (await as("executor")).jetstream();
    const publish = (subject, body) =>
      jetstream.publish(`tercet.${subject}`, JSON.stringify(body), { headers: headersOf() });
    await publish("presence.executor.a", { service: "critic", worker: "a", slots: 1, leaving: false });
    await publish("presence.executor.b", {});
    const { seq } = await publish("dead.executor", {});
    expect((await stack.client.status()).roles).toMatchObject({
      critic: { workers: 0 },
      executor: { workers: 1 },
    });
    expect((await stack.client.deadLetters()).at(-1)).toMatchObject({
      id: seq,
      reason: "This letter cannot be read.",
    });
    await expect(stack.client.resendDeadLetter(seq)).rejects.toThrow("Only the admin");
    await stack.admin.dropDeadLetter(seq);
  });

  test("another's blob can be neither replaced nor forestalled", async () => {
    const [executor, orchestrator] = await Promise.all(
      ["executor", "orchestrator"].map((name) => connectBus(stack.envOf(name), { name })),
    );
    onTestFinished(() => Promise.all([executor.close(), orchestrator.close()]));
    const data = Buffer.from("the real thing");
    const name = `r/${sha256(data)}`;
    await executor.blobs.put(name, Buffer.from("before"));
    await orchestrator.blobs.put(name, data);
    await executor.blobs.put(name, Buffer.from("after"));
    const rollup = (await as("executor"))
      .jetstream()
      .publish("$O.tercet_blobs.M.x", "", { headers: headersOf({ "Nats-Rollup": "all" }) });
    await expect(rollup).rejects.toThrow("rollup not permitted");
    await expect(executor.blobs.remove(name)).rejects.toThrow("may not use");
    expect(await orchestrator.blobs.get(name)).toEqual(data);
  });
});

test("a submit-only client can submit, and can neither read a log nor answer", async () => {
  const [plain, work, env] = [await as("app"), await openWork(), stack.envOf("app")];
  for (const subject of [
    ...targetsIn(work).slice(1),
    "tercet.commands.answer.app",
    "tercet.commands.retry.app",
    "tercet.api.STREAM.MSG.GET.tercet_results",
    "tercet.api.STREAM.MSG.GET.tercet_events",
  ]) {
    await expect(plain.request(subject, "{}"), subject).rejects.toThrow("Permissions Violation");
  }
  await expect(plain.subscribe("tercet.events.*")[Symbol.asyncIterator]().next()).rejects.toThrow(
    "Permissions Violation",
  );
  expect(await stack.cli(["show", work.judging], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("this identity may not"),
  });

  const logOf = async () =>
    (await (await stack.plain.jetstreamManager()).streams.info("tercet_events")).state.first_seq;
  plain.publish("tercet.goals", "Purge it", { reply: "$JS.API.STREAM.PURGE.tercet_events" });
  const { stdout } = await stack.cli(["run", "--detach", "From the app"], { env });
  await expect
    .poll(() => stack.client.show(stdout.trim()).then(({ goal }) => goal, String))
    .toBe("From the app");
  expect(await logOf()).toBe(1);
});

test("a client answers only under its own name, and no service's key may migrate", async () => {
  const { waiting } = await openWork();
  const impostor = await connect({ env: stack.env, principal: "someone-else" });
  onTestFinished(() => impostor.close());
  await expect(impostor.answer(waiting, "deny")).rejects.toThrow(
    "may not use tercet.commands.answer.someone-else",
  );
  await stack.cli(["answer", waiting, "deny", "--request", "q1"]);
  expect((await stack.client.show(waiting)).answers).toMatchObject([{ principal: "tester" }]);

  const migrating = stack.cli(["migrate"], {
    env: { ...stack.envOf("orchestrator"), TERCET_LEASE_MS: "999" },
  });
  expect(await migrating).toMatchObject({ code: 1, stderr: expect.stringContaining("admin's key") });
});

test("on a bus with one account, what the server was made to store is stepped over", async () => {
  const nats = await startNats();
  const open = await startStack({ nats });
  const bus = await connectBus(open.env, { name: "test" });
  onTestFinished(() => Promise.all([open.stop(), bus.close()]).then(nats.stop));
  const manager = await open.plain.jetstreamManager();
  await manager.streams.add({ name: "other", subjects: ["other"] });
  await open.plain.jetstream().publish("other", "A goal that nobody sent");
  await manager.consumers.add("other", { durable_name: "c", ack_policy: "explicit" });

  open.plain.publish("$JS.API.CONSUMER.MSG.NEXT.other.c", "1", { reply: "tercet.goals" });
  for (const reply of ["tercet.goals", "tercet.events.junked", "tercet.stop.junked"]) {
    for (const subject of ["other", "$JS.API.INFO"]) open.plain.publish(subject, "", { reply });
  }
  await expect.poll(() => open.logs().filter(({ msg }) => msg.includes("nobody published")).length).toBe(3);
  await expect.poll(() => readMessages(bus, "stop.junked")).toHaveLength(2);
  expect((await open.run({ run_id: "junked", goal: "Go" })).status).toBe("succeeded");
  expect([(await open.client.list()).length, await open.client.deadLetters()]).toEqual([1, []]);
});

test("keys are kept secret and stable, and a client is added or revoked by a reload", async () => {
  // A reload turns off a JetStream that only the command line had turned on.
  const storeDir = folderWith();
  const cwd = folderWith({
    "nats.conf": `jetstream { store_dir: "${storeDir}" }\ninclude ./keys/nats/accounts.conf`,
  });
  const keys = async (...args) =>
    JSON.parse((await tercet(["keys", "--json", ...args], { cwd })).stdout).identities;
  const first = await keys();
  expect(first.map(({ name }) => name)).toEqual([
    "admin",
    "orchestrator",
    "planner",
    "executor",
    "critic",
    "gateway",
    "operator",
    "app",
  ]);
  const seedFile = join(cwd, first[0].seed_file);
  const seed = readFileSync(seedFile, "utf8").trim();
  expect(statSync(seedFile).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(cwd, "keys/nats/accounts.conf"), "utf8")).not.toContain(seed);

  const port = String(await freePort());
  const nats = launch(process.env.TERCET_NATS_SERVER, ["-c", "nats.conf", "-a", "127.0.0.1", "-p", port], {
    cwd,
  });
  onTestFinished(() => nats.stop());
  await nats.printed("Server is ready");
  const cli = (command, key) =>
    tercet([command], { cwd, env: { NATS_URL: `127.0.0.1:${port}`, NATS_NKEY: key } });
  expect((await cli("status", "keys/clients/operator.nk")).stderr).toContain("Run: tercet migrate");
  writeFileSync(seedFile, `\uFEFF${seed}\r\n`);
  expect((await cli("migrate", seedFile)).stdout).toContain("created stream tercet_events");
  expect(await cli("migrate", seedFile)).toMatchObject({ code: 0, stdout: "" });

  const revoked = join(
    folderWith({ "operator.nk": readFileSync(join(cwd, "keys/clients/operator.nk")) }),
    "operator.nk",
  );
  rmSync(join(cwd, "keys/clients/operator.nk"));
  expect((await keys("--client", "support", "--submitter", "late")).slice(0, 5)).toEqual(first.slice(0, 5));
  nats.child.kill("SIGHUP");
  await expect
    .poll(async () => (await cli("status", "keys/clients/support.nk")).stdout)
    .toMatch(/executor +0/);
  const late = await connectPlainly({
    NATS_URL: `127.0.0.1:${port}`,
    NATS_NKEY: join(cwd, "keys/submitters/late.nk"),
  });
  onTestFinished(() => late.close());
  expect((await late.request("tercet.commands.cancel.late", "{}")).json().stream).toBe("tercet_commands");
  expect((await cli("status", revoked)).stderr).toContain("Authorization Violation");
  expect(await cli("status", "nats.conf")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("a user's seed"),
  });
});

test("keys that are written again without the config warn that a trigger loses its rights", async () => {
  const trigger = { stream: "ORDERS", subject: "orders.*", run_id: { $from: "/subject/1" }, goal: "Go" };
  const withConfig = folderWith({ "tercet.yaml": JSON.stringify({ triggers: { new_order: trigger } }) });
  const warningsFrom = async (cwd) =>
    (await tercet(["keys", "--json", "--out", join(withConfig, "keys")], { cwd })).stderr;
  expect([await warningsFrom(withConfig), await warningsFrom(withConfig)]).toEqual(["", ""]);
  expect(await warningsFrom(folderWith())).toContain("does not have: new_order.");
});
