import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { streamOf } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, freePort } from "./support/files.ts";
import { makeKeys } from "./support/keys.ts";
import { restartableNats } from "./support/nats.ts";
import { startTercet } from "./support/processes.ts";
import { callStep, goalOf } from "./support/script.ts";
import { ledgerServer, startStack, useStack } from "./support/stack.ts";

const nats = await restartableNats({ keys: makeKeys() });
const stack = useStack(async () => ({ nats: await nats.start(), env: { TERCET_LEASE_MS: "1000" } }));

const pay = (key, more) => callStep(key, "ledger__pay", { key, ...more });

async function resize(stream, limits) {
  const { streams } = await stack.plain.jetstreamManager();
  await streams.update(stream, { ...(await streams.info(stream)).config, ...limits });
}

test("a service starts before NATS, and is ready only while it can consume", async () => {
  const [late, port] = [await restartableNats(), await freePort()];
  const critic = startTercet(["serve", "critic"], {
    env: { NATS_URL: late.url, TERCET_HEALTH_PORT: String(port) },
  });
  onTestFinished(() => late.stop());
  const probe = (path) => fetch(`http://127.0.0.1:${port}${path}`).then(({ status }) => status, String);

  await critic.printed("Cannot connect to NATS");
  expect([await probe("/healthz"), await probe("/readyz")]).toEqual([200, 503]);
  await late.start();
  await expect.poll(() => probe("/readyz")).toBe(200);
  await late.kill();
  await expect.poll(() => probe("/readyz")).toBe(503);
  expect((await critic.stop()).code).toBe(0);
});

test("a write that returns while NATS is down is recorded when it is back, and a watcher rides along", async () => {
  const gate = join(folderWith(), "open");
  const runId = await stack.client.submit(goalOf(pay("before", { hold_until: gate }), pay("after")));
  const ended = stack.client.wait(runId);
  await expect.poll(() => stack.ledger("before")).toHaveLength(1);
  await nats.kill();
  writeFileSync(gate, "");
  const down = Date.now();
  await expect(stack.client.submit("Too early")).rejects.toThrow("NATS cannot be reached");
  await expect.poll(() => Date.now() - down, { message: "the lease has run out" }).toBeGreaterThan(1_200);
  await nats.start();

  expect((await ended).status).toBe("succeeded");
  expect(stack.ledger().map(({ key }) => key)).toEqual(["before", "after"]);
});

test("deleted consumers are waited for until a migration, and a lost catalogue is made again", async () => {
  await expect.poll(() => stack.plain.flush().then(() => true, String)).toBe(true);
  const manager = await stack.plain.jetstreamManager();
  await manager.streams.purge("tercet_catalogue");
  for (const stream of ["goals", "tasks_plan", "tasks_execute", "tasks_critique", "reports", "commands"].map(
    (name) => `tercet_${name}`,
  )) {
    for (const { name } of await manager.consumers.list(stream).next())
      await manager.consumers.delete(stream, name);
  }
  await stack.latest("critic").printed("Run: tercet migrate");
  expect((await stack.cli(["migrate"], { env: stack.envOf("admin") })).stdout).toContain(
    "created consumer tasks_critique",
  );
  expect((await stack.run("Go")).status).toBe("succeeded");
});

test("a full stream refuses new goals clearly, and what was acknowledged goes on when there is room", async () => {
  await resize("tercet_goals", { max_bytes: 10 });
  await expect(stack.client.submit("No room")).rejects.toThrow("The bus is full");
  await resize("tercet_goals", { max_bytes: -1 });

  const { state } = await (await stack.plain.jetstreamManager()).streams.info("tercet_journal");
  await resize("tercet_journal", { max_msgs: state.messages + 2 });
  await stack.plain
    .jetstream()
    .publish("tercet.goals", JSON.stringify({ run_id: "squeezed", ...goalOf(pay("squeezed")) }));
  await expect.poll(() => stack.ledger("squeezed")).toHaveLength(1);
  expect(await stack.cli(["run", "One more"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("tercet_journal is at its limit"),
  });

  await resize("tercet_journal", { max_msgs: -1 });
  expect((await stack.client.wait("squeezed")).status).toBe("succeeded");
  expect(stack.ledger("squeezed")).toHaveLength(1);
});

/** Deletes the blob behind the one message that a queue holds. */
async function loseBlobOf(queue) {
  const { streams } = await stack.plain.jetstreamManager();
  const stream = `tercet_${streamOf(queue)}`;
  await expect.poll(async () => (await streams.info(stream)).state.messages).toBe(1);
  const { blob } = (await streams.getMessage(stream, { last_by_subj: `tercet.${queue}` })).json();
  const store = await stack.plain.jetstream().views.os("tercet_blobs");
  expect(await store.getBlob(blob), "an ordinary client can read it").not.toBeNull();
  await streams.purge("OBJ_tercet_blobs", {
    filter: `$O.tercet_blobs.M.${btoa(blob).replaceAll("+", "-").replaceAll("/", "_")}`,
  });
}

test("a task or a report that cannot be read raises a review, and only that can send it again", async () => {
  const step = pay("lost", { text: "x".repeat(300_000) });
  await stack.latest("executor").stop();
  const runId = await stack.client.submit(goalOf(step));
  await loseBlobOf("tasks.execute.default");
  await stack.serve("executor");
  const lost = [{ message: expect.stringContaining("The object store has no"), choices: ["retry", "fail"] }];
  expect((await stack.client.wait(runId)).requests).toMatchObject(lost);

  stack.latest("executor").child.kill("SIGSTOP");
  await stack.client.answer(runId, "retry");
  await stack.latest("orchestrator").stop();
  stack.latest("executor").child.kill("SIGCONT");
  await loseBlobOf("reports.executor");
  await stack.serve("orchestrator");
  expect((await stack.client.wait(runId)).requests).toMatchObject(lost);

  const [ofTask, ofReport] = await stack.client.deadLetters();
  await expect(stack.admin.resendDeadLetter(ofTask.id)).rejects.toThrow(
    "No run has an open review of this task",
  );
  await stack.admin.resendDeadLetter(ofReport.id);
  expect((await stack.client.wait(runId)).status).toBe("succeeded");
  expect(stack.ledger("lost")).toHaveLength(1);
});

test("a refused goal can be sent again once its cause is mended, and other letters dropped", async () => {
  await stack.plain
    .jetstream()
    .publish("tercet.goals", '{"run_id": "early", "goal": "Go", "blueprint": "later"}');
  expect((await stack.client.wait("early")).status).toBe("failed");
  await stack.latest("orchestrator").stop();
  await stack.serve("orchestrator", {
    TERCET_CONFIG: join(folderWith({ "t.yaml": "blueprints: { later: {} }" }), "t.yaml"),
  });

  const { id } = (await stack.client.deadLetters()).find(({ run_id }) => run_id === "early");
  const { run_id } = JSON.parse(
    (await stack.cli(["dead", "resend", String(id), "--json"], { env: stack.envOf("admin") })).stdout,
  );
  expect((await stack.client.wait(run_id)).status).toBe("succeeded");
  expect(await stack.cli(["dead", "resend", String(id)], { env: stack.envOf("admin") })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no dead letter"),
  });
  for (const letter of await stack.client.deadLetters()) await stack.admin.dropDeadLetter(letter.id);
  expect(await stack.client.deadLetters()).toEqual([]);
});

test("finished runs go after their retention, with journals and blobs, and unfinished ones never do", async () => {
  const brief = await startStack({ env: { TERCET_NAMESPACE: "brief" }, config: { retention: "2s" } });
  onTestFinished(() => brief.stop());
  const waiting = await brief.run(goalOf(pay("big", { pad: 300_000 }), pay("declined", { fail: true })));
  const finished = { run_id: "reused", ...goalOf(pay("done", { pad: 300_000 })) };
  await brief.run(finished);
  const { streams } = await brief.plain.jetstreamManager();
  const stored = () =>
    Promise.all(
      ["brief_events", "brief_journal", "brief_index", "OBJ_brief_blobs"].map(
        async (name) => (await streams.info(name)).state.messages,
      ),
    );

  await expect
    .poll(async () => (await brief.client.list()).map(({ run_id }) => run_id))
    .toEqual([waiting.run_id]);
  expect(
    (await brief.client.stages(waiting.run_id))[0].journal.at(-1).report.outcome.result.output,
  ).toHaveLength(300_012);
  expect((await brief.run(finished)).status).toBe("succeeded");
  await brief.client.answer(waiting.run_id, "fail");
  await expect.poll(stored).toEqual([0, 0, 0, 0]);
});

test("a run's files are kept while its retry needs them", async () => {
  const brief = await startStack({ env: { TERCET_NAMESPACE: "lent" }, config: { retention: "2s" } });
  onTestFinished(() => brief.stop());
  const write = callStep("write", "workspace__write", { path: "a", content: "a" });
  const first = await brief.run({ ...goalOf(write, pay("declined", { fail: true })), workspace: {} });
  await brief.answer(first, "fail");
  const retry = await brief.client.wait(await brief.client.retry(first.run_id));
  const later = await brief.run(goalOf(pay("later")));
  const kept = async () => (await brief.client.list()).map(({ run_id }) => run_id);
  await expect.poll(kept).not.toContain(later.run_id);
  expect((await brief.client.diff(retry.run_id)).changed).toEqual([{ path: "a", change: "added" }]);
  expect(await kept()).toContain(first.run_id);
  await brief.client.answer(retry.run_id, "fail");
  await expect.poll(kept).toEqual([]);
});

test("a run is kept while the next run of its chain is, so that its id still leads there", async () => {
  const brief = await startStack({ env: { TERCET_NAMESPACE: "chained" }, config: { retention: "2s" } });
  onTestFinished(() => brief.stop());
  const first = await brief.run(goalOf(pay("declined", { fail: true })));
  await brief.answer(first, "fail");
  const retry = await brief.client.wait(await brief.client.retry(first.run_id));
  const later = await brief.run(goalOf(pay("later")));
  const kept = async () => (await brief.client.list()).map(({ run_id }) => run_id);
  await expect.poll(kept).not.toContain(later.run_id);
  expect(await brief.client.tell(first.run_id, "Try another card")).toBe(retry.run_id);
});

test("a tool server that hangs while starting does not keep the others from working", async () => {
  const mcpServers = {
    mute: { command: "sh", args: ["-c", "cat >/dev/null"] },
    ledger: ledgerServer(join(folderWith(), "l")),
  };
  const slow = await startStack({ config: { mcpServers } });
  onTestFinished(() => slow.stop());
  expect((await slow.run(goalOf(pay("a")))).status).toBe("succeeded");
  expect((await slow.client.fleet()).catalogue.starting).toBe(true);
});
